# Run by CPack on the staged files, for what Debian does in its own way.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/bash-completion/completions/drypoint.bash ${share}/bash-completion/completions/drypoint)
file(GLOB manuals ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${manuals} COMMAND_ERROR_IS_FATAL ANY)
