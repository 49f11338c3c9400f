# The installed headers: the public ones, and those that they include. tests/install compiles them all.
list(TRANSFORM ARCSOLVE_GAMES APPEND /*.h OUTPUT_VARIABLE game_patterns)
file(GLOB headers CONFIGURE_DEPENDS
     solver/core/*.h solver/search/*.h games/*.h games/common/*.h ${game_patterns} app/api/*.h)
target_sources(arcsolve PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES
  ${headers}
  solver/store/chunk_file.h
  checker/constraints.h checker/core/verdict.h
  heuristics/heuristic_names.h
  portfolio/search_options.h portfolio/search_result.h portfolio/solution.h
  lean/core/document.h lean/lean_file.h
  app/analysis/dead_ends.h
  app/compare/comparison.h
  app/frames/frames.h app/frames/observation.h
  app/grade/custom_game.h app/grade/expectation.h app/grade/game_export.h app/grade/history.h
  app/grade/game_run.h app/grade/recording.h
  app/grade/report.h app/grade/score.h app/grade/step_costs.h app/grade/tracker.h app/grade/game_session.h
  app/oracle/bounds.h app/oracle/oracle.h app/oracle/oracle_pool.h
  app/page/analysis_pages.h app/page/gif.h app/page/pages.h)
target_sources(arcsolve PUBLIC FILE_SET generated TYPE HEADERS BASE_DIRS ${PROJECT_BINARY_DIR} FILES
  ${PROJECT_BINARY_DIR}/generated/games.h ${PROJECT_BINARY_DIR}/generated/levels.h)
# A project that builds the library itself also gets them as system headers, without their warnings.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(arcsolve PROPERTIES SYSTEM ON)
endif()
