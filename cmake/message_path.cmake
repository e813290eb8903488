# The code that every message passes through is compiled as one unit, so that its many small
# functions are inlined across files. Link-time optimisation would repeat that work in every program.
set(message_path
  node/bus node/cache node/memory
  network/backlog network/train_fabric
  transports/shm/shm_endpoint transports/verbs/rdma transports/verbs/rdma_endpoint
  transports/verbs/flow_control transports/verbs/rails
  job mpi/eager mpi/library mpi/match_queue mpi/rendezvous mpi/shared_steps mpi/thread)
list(TRANSFORM message_path REPLACE ".+" "${PROJECT_SOURCE_DIR}/models/\\0.cpp")

add_library(weft_message_path OBJECT ${message_path})
target_link_libraries(weft_message_path PRIVATE weft_sim)
target_compile_options(weft_message_path PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:$<$<CONFIG:Release>:-finline-limit=400 --param=inline-unit-growth=300>>)
set_target_properties(weft_message_path PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

get_target_property(other_models weft_models SOURCES)
list(REMOVE_ITEM other_models ${message_path})
set_target_properties(weft_models PROPERTIES SOURCES "${other_models}")
target_sources(weft_models PRIVATE $<TARGET_OBJECTS:weft_message_path>)
