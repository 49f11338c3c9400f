file(GLOB theory CONFIGURE_DEPENDS theory/*.lean)
arcsolve_embed(lean_theory ${theory})
