<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/drypoint">
    <file>window.ui</file>
    <file>editor.css</file>
  </gresource>
  <gresource prefix="/drypoint/icons/scalable/apps">
    <file>drypoint.svg</file>
  </gresource>
  <gresource prefix="/drypoint/icons/scalable/actions">
    <file alias="drypoint-detail-symbolic.svg">icons/drypoint-detail-symbolic.svg</file>
    <file alias="drypoint-emphasize-symbolic.svg">icons/drypoint-emphasize-symbolic.svg</file>
    <file alias="drypoint-erase-symbolic.svg">icons/drypoint-erase-symbolic.svg</file>
    <file alias="drypoint-key-symbolic.svg">icons/drypoint-key-symbolic.svg</file>
    <file alias="drypoint-light-symbolic.svg">icons/drypoint-light-symbolic.svg</file>
    <file alias="drypoint-line-symbolic.svg">icons/drypoint-line-symbolic.svg</file>
    <file alias="drypoint-no-key-symbolic.svg">icons/drypoint-no-key-symbolic.svg</file>
    <file alias="drypoint-restyle-symbolic.svg">icons/drypoint-restyle-symbolic.svg</file>
    <file alias="drypoint-smooth-symbolic.svg">icons/drypoint-smooth-symbolic.svg</file>
    <file alias="drypoint-turn-symbolic.svg">icons/drypoint-turn-symbolic.svg</file>
  </gresource>
</gresources>
