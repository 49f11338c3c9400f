/* m0r0 under the official rules. Each action is one transition, whose body is embedded C, so no
   scratch value enters the state. promela.py writes level.pml. */
#include "level.pml"

CELL direct = DIRECT, mirror = MIRROR;
unsigned selected : 4; /* 0, or 1 + the mark's place */
unsigned doors : 3;    /* the open colours */
bit won;
#if MARKS
CELL marks[MARKS] = { MARK_CELLS }; /* sorted, as they are interchangeable */
#endif

#define IS_SWITCH(cell) (ground[cell] >= SWITCH && ground[cell] < DOOR)
#define OPENS(cell) (IS_SWITCH(cell) ? 1 << (ground[cell] - SWITCH) : 0)

c_code {
  static int blocked(int cell) {
#if MARKS
    for (int m = 0; m < MARKS; ++m) if (now.marks[m] == cell) return 1;
#endif
    return ground[cell] == WALL || (ground[cell] >= DOOR && !(now.doors >> (ground[cell] - DOOR) & 1));
  }

  static void refresh(void) { now.doors = (OPENS(now.direct) | OPENS(now.mirror)) & DOOR_COLOURS; }

#if MARKS
  static void move_mark(int way) {
    const int to = beside[now.marks[now.selected - 1]][way];
    if (to == CELLS) return;
    if (!blocked(to) && ground[to] != HAZARD && !IS_SWITCH(to) && to != now.direct && to != now.mirror) {
      now.marks[now.selected - 1] = to;
      sort(now.marks, MARKS);
      for (now.selected = 1; now.marks[now.selected - 1] != to;) ++now.selected;
    }
    refresh();
  }
#endif

  static void move_squares(int way) {
    const int direct = now.direct, mirror = now.mirror;
    const int mirrored = way < 2 ? 1 - way : way;
    if (!blocked(beside[direct][way])) now.direct = beside[direct][way];
    if (!blocked(beside[mirror][mirrored])) now.mirror = beside[mirror][mirrored];
    if (ground[now.direct] == HAZARD || ground[now.mirror] == HAZARD) {
      now.direct = DIRECT;
      now.mirror = MIRROR;
#if MARKS
      static const Cell starts[] = { MARK_CELLS };
      memcpy(now.marks, starts, sizeof starts);
#endif
      return;
    }
    now.won = now.direct == now.mirror || (now.direct == mirror && now.mirror == direct);
    refresh();
  }

  static void arrow(int way) {
#if MARKS
    if (now.selected) return move_mark(way);
#endif
    move_squares(way);
  }
}

#define ARROW(way) d_step { c_code { arrow(way); }; assert(!won) }
#define CLICK(place) d_step { selected != place; selected = place }

active proctype game() {
  do
  :: ARROW(0)
  :: ARROW(1)
  :: ARROW(2)
  :: ARROW(3)
  :: d_step { c_code { refresh(); } }
  CLICKS
  od
}
