# A script that installs the packages of package-lock.json, unless they are there already. It is run
# in the checkout, whose node_modules all build folders share.
file(SHA256 package-lock.json wanted)
set(stamp node_modules/.weft-lock)
if(EXISTS ${stamp})
  file(READ ${stamp} installed)
endif()
if(NOT installed STREQUAL wanted)
  execute_process(COMMAND "${NPM}" ci --ignore-scripts --prefer-offline --no-audit --no-fund
                  COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE ${stamp} "${wanted}")
endif()
