# Writes the commit of the folder SOURCE into the file TARGET, for sweeps to record. It is not compiled in, so that a
# commit which changes no code changes no binary.
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git --no-optional-locks -C "${SOURCE}" rev-parse HEAD
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks -C "${SOURCE}" status --porcelain OUTPUT_VARIABLE changes ERROR_QUIET)
endif()
if(commit AND changes)
  string(APPEND commit "-dirty")
endif()
file(CONFIGURE OUTPUT "${TARGET}" CONTENT "${commit}\n")
