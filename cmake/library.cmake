# The library's sources, in three groups by how much of a run's time is spent in them. Optimization
# is most of the compile time, so only the hot group gets all of it.

# The inner loops of the searches and of the certificate checker. These files use neither JSON nor
# std::format, whose templates are expensive to optimize.
set(hot_patterns
    solver/search/*.cc solver/store/key_blocks.cc
    solver/core/effort.cc solver/core/space.cc solver/core/thread_pool.cc
    solver/disk/batch_expander.cc solver/disk/duplicate_filter.cc solver/disk/layer_builder.cc
    solver/disk/stored_layers.cc solver/disk/successor_buffer.cc
    games/*/draw.cc
    checker/certified_space.cc checker/core/check_layers.cc checker/core/state_index.cc
    checker/core/node_set.cc checker/*/abstract*.cc
    checker/*/spaces.cc checker/*/*_bound.cc checker/*/slack.cc
    heuristics/core/level_graph.cc heuristics/make_domain.cc
    heuristics/*/domain.cc heuristics/*/beam_evaluator.cc heuristics/*/price_*.cc
    heuristics/*/meeting_tables.cc heuristics/*/table_growth.cc heuristics/*/symbolic_space.cc
    app/bench/machine_limits.cc app/compare/divergence.cc
    app/oracle/bounds_cache.cc)

# Other code that runs once for each state, step or pixel.
set(warm_patterns
    games/position.cc games/*/read_frame.cc
    checker/concrete_state_space.cc checker/core/closed_set.cc
    checker/invariant/cartesian_abstraction.cc checker/invariant/classes.cc
    checker/invariant/formula*.cc checker/invariant/unaffected_entities.cc
    checker/invariant/entities.cc checker/invariant/induction_check.cc
    checker/invariant/placements.cc checker/*/things.cc
    checker/*/local_moves.cc checker/*/mole_turns.cc checker/*/reachability.cc
    checker/*/pose_filter.cc checker/*/relaxed_agents.cc checker/*/well_formed.cc
    heuristics/core/refinement.cc
    portfolio/batch_prover.cc portfolio/safety_search.cc
    lean/core/interval_evaluation.cc lean/core/terms.cc lean/transition_table.cc
    lean/*/cases.cc lean/*/unpack_states.cc
    app/analysis/count_wins.cc app/analysis/dead_ends.cc app/frames/observation.cc
    app/oracle/goal_distance_table.cc app/oracle/oracle.cc app/page/gif.cc app/page/pixels.cc)

file(GLOB hot_sources CONFIGURE_DEPENDS ${hot_patterns})
file(GLOB warm_sources CONFIGURE_DEPENDS ${warm_patterns})

# All the rest: control flow, parsers, messages and reports.
list(TRANSFORM ARCSOLVE_GAMES APPEND /*.cc OUTPUT_VARIABLE game_patterns)
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS
     solver/*.cc games/*.cc checker/*.cc heuristics/*.cc portfolio/*.cc lean/*.cc app/*.cc
     ${game_patterns})
file(GLOB shell_sources app/cli/*.cc app/mpi/*.cc app/python/*.cc)
list(REMOVE_DUPLICATES cold_sources)
list(REMOVE_ITEM cold_sources ${hot_sources} ${warm_sources} ${shell_sources})

set(hot_options -O2)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND hot_options -fpeel-loops -fvect-cost-model=dynamic) # the parts of -O3 that pay here
endif()
# At -Og, GCC cannot inline the functions that xxHash marks always_inline.
set(cold_options -Og -DXXH_NO_INLINE_HINTS=1)

add_library(arcsolve STATIC)
add_library(arcsolve::arcsolve ALIAS arcsolve)
arcsolve_add_sources(arcsolve hot OPTIMIZE ${hot_options} SOURCES ${hot_sources})
arcsolve_add_sources(arcsolve warm OPTIMIZE -O1 SOURCES ${warm_sources})
arcsolve_add_sources(arcsolve cold OPTIMIZE ${cold_options} SOURCES ${cold_sources})
# The linker keeps the first copy of each inline function, so it must load the hot group first.
target_link_options(arcsolve INTERFACE LINKER:--undefined=arcsolve_hot_group_anchor)

target_compile_features(arcsolve PUBLIC cxx_std_23)
# Vector types are passed only between inlined functions, so their calling convention is moot.
target_compile_options(arcsolve PUBLIC -Wno-psabi)
target_compile_definitions(arcsolve PUBLIC ARCSOLVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(arcsolve
  PUBLIC Threads::Threads absl::function_ref absl::strings
         nlohmann_json::nlohmann_json Boost::headers arcsolve::xxhash
  PRIVATE GIF::GIF simdjson::simdjson tomlplusplus::tomlplusplus ZLIB::ZLIB zstd::libzstd_shared)
