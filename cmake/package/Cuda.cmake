# Has CMake take the toolkit that the driver would. CMake itself knows neither
# CUDA_HOME nor the HPC SDK, and prefers its own CUDAToolkit_ROOT to this.

function(_offload_clang_choose_toolkit)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" --offload-sdks
    OUTPUT_VARIABLE sdks COMMAND_ERROR_IS_FATAL ANY)
  string(JSON programs GET "${sdks}" cuda bin_dir)
  if(EXISTS "${programs}/nvcc")
    get_filename_component(root "${programs}" DIRECTORY)
    set(ENV{CUDA_PATH} "${root}")
  endif()
endfunction()

if(NOT DEFINED CUDAToolkit_ROOT AND NOT DEFINED CMAKE_CUDA_COMPILER_TOOLKIT_ROOT)
  _offload_clang_choose_toolkit()
endif()
set(CMAKE_USER_MAKE_RULES_OVERRIDE_CUDA "${CMAKE_CURRENT_LIST_DIR}/CudaRules.cmake")
