arcsolve_embed(page_markup web/page.html)
arcsolve_embed(page_styles web/page.css web/player.css web/panels.css web/layout.css)
# They become one script, in this order.
arcsolve_embed(page_scripts web/dom.js web/board.js web/charts.js web/panels.js web/key.js
               web/address.js web/player.js web/main.js)
