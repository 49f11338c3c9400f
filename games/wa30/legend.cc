#include "games/wa30/legend.h"

#include "games/wa30/colours.h"

namespace arcsolve::wa30 {

Legend legend(const Level& /*level*/) {
  using namespace colours;
  return {
      .goal = "Bring every doughnut into a container, and leave none of them held.",
      .entries =
          {{'P', {"player", "faces its white side"}, {{kPlayer, kPlayerFront}, "####............"}},
           {'D',
            {"doughnut", "blue inside; rimmed white while the player holds it"},
            {{kDoughnut, kUnheldBorder}, Swatch::kBordered}},
           {'h', {"helper", "a mole that carries doughnuts to containers"}, {{colours::kHelper}}},
           {'t', {"thief", "a mole that carries doughnuts to nests"}, {{kThief}}},
           {'H',
            {"container", "grey inside, with a blue rim"},
            {{kZone, kContainerEdge}, Swatch::kBordered}},
           {'N', {"nest", "where thieves leave doughnuts"}, {{kZone}}},
           {'+', {"fence", "only doughnuts can cross it"}, {{kZone, kFloor}, ".#..#......#..#."}},
           {'#', {"wall", ""}, {{kWall}}},
           {'%', {"void", "a wall too"}, {{kVoid}}},
           {'.', {"floor", ""}, {{kFloor}}}},
      .budget_bar = {0,
                     {"budget bar", "along the bottom; pink is the actions left"},
                     {{kBarRemaining, kBarSpent}, Swatch::kHalves}},
      .actions = {{"arrows", "move the player, and what it holds"},
                  {"act", "takes or lets go a doughnut, or knocks out a thief"}},
      .rules = {{"walk", "The player turns, and moves if the cell is free."},
                {"drag", "Player and doughnut move together, if they fit."},
                {"press", "The player takes, lets go or knocks out a thief."},
                {"moles_act", "Each helper, then each thief, takes its turn."},
                {"timer_tick", "The action spends one step of the budget."},
                {"time_up", "The budget runs out, which loses."},
                {"level_up", "All doughnuts lie in containers, none held: a win."},
                {"reset_to_start", "The level starts again."}}};
}

}  // namespace arcsolve::wa30
