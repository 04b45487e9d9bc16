<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-drypoint">
    <comment>drypoint document</comment>
    <sub-class-of type="application/json"/>
    <icon name="drypoint"/>
    <glob pattern="*.drypoint"/>
  </mime-type>
</mime-info>
