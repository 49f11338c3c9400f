/* wa30 under the official rules. Each action is one transition, whose body is embedded C, so no
   scratch value enters the state. promela.py writes level.pml. */
#include "level.pml"

byte player = PLAYER;
unsigned facing : 2 = FACING;
bit holding; /* the doughnut that it faces */
bit won;
byte doughnut[DOUGHNUTS] = { DOUGHNUT_CELLS };
#if MOLES
byte mole[MOLES] = { MOLE_CELLS }; /* helpers, then thieves */
byte hands[MOLES];                 /* 0, 1 + the direction of what it holds, or GONE */
#endif

#define GONE 5
#define STANDS(cell) (ground[cell] >= FLOOR)
#define LIES(cell) (ground[cell] >= FENCE)

c_code {
  static uchar taken[CELLS + 1];

  static int doughnut_at(int cell) {
    for (int d = 0; d < DOUGHNUTS; ++d) if (now.doughnut[d] == cell) return d;
    return -1;
  }

  /* A holder's own two cells must not be marked as taken. */
  static int fits(int cell, int side) {
    if (!STANDS(cell) || taken[cell]) return 0;
    return side < 0 || (LIES(beside[cell][side]) && !taken[beside[cell][side]]);
  }

  static void mark(int cell, int side, int value) {
    taken[cell] = value;
    if (side >= 0) taken[beside[cell][side]] = value;
  }

  /* `side` is where the agent holds a doughnut, or -1. */
  static void walk(uchar *agent, int side, int way) {
    const int to = beside[*agent][way];
    mark(*agent, side, 0);
    if (fits(to, side)) {
      if (side >= 0) now.doughnut[doughnut_at(beside[*agent][side])] = beside[to][side];
      *agent = to;
    }
    mark(*agent, side, 1);
  }

  /* The mole that holds what is in the cell, MOLES for the player, or -1. */
  static int holder_of(int cell) {
    if (now.holding && beside[now.player][now.facing] == cell) return MOLES;
#if MOLES
    for (int m = 0; m < MOLES; ++m) {
      if (now.hands[m] % GONE && beside[now.mole[m]][now.hands[m] - 1] == cell) return m;
    }
#endif
    return -1;
  }

  static void release(int cell) {
    const int holder = holder_of(cell);
    if (holder == MOLES) now.holding = 0;
#if MOLES
    else if (holder >= 0) now.hands[holder] = 0;
#endif
  }

#if MOLES
  /* Walks the first step of a shortest route to a cell that is beside a wanted doughnut or, for a
     holder, that puts its doughnut in the zone. Directions are numbered by preference. */
  static void route(uchar *agent, int side, int zone, const uchar *near_wanted) {
    uchar queue[CELLS], first[CELLS + 1] = {0};
    int head = 0, tail = 0, way = -1;
    mark(*agent, side, 0);
    first[queue[tail++] = *agent] = 1;
    while (head < tail && way < 0) {
      const int from = queue[head++];
      for (int turn = 0; turn < 4 && way < 0; ++turn) {
        const int to = beside[from][turn];
        if (first[to] || !fits(to, side)) continue;
        first[queue[tail++] = to] = head == 1 ? 1 + turn : first[from];
        if (side < 0 ? near_wanted[to] : ground[beside[to][side]] == zone) way = first[to] - 1;
      }
    }
    if (way < 0) mark(*agent, side, 1); else walk(agent, side, way);
  }

  static void move_team(int begin, int end, int zone) {
    for (int m = begin; m < end; ++m) {
      if (now.hands[m] == GONE) continue;
      const int side = now.hands[m] - 1;
      if (side >= 0) {
        if (ground[beside[now.mole[m]][side]] == zone) now.hands[m] = 0;
        else route(&now.mole[m], side, zone, 0);
        continue;
      }
      uchar near_wanted[CELLS + 1] = {0};
      int wanted = 0;
      for (int d = 0; d < DOUGHNUTS; ++d) {
        const int cell = now.doughnut[d], holder = holder_of(cell);
        const int spoken_for = zone == NEST ? holder >= begin && holder < end : holder >= 0;
        if (ground[cell] == zone || spoken_for) continue;
        wanted = 1;
        for (int way = 0; way < 4; ++way) {
          near_wanted[beside[cell][way]] = 1;
          if (beside[now.mole[m]][way] != cell) continue;
          release(cell);
          now.hands[m] = 1 + way;
          return;
        }
      }
      if (wanted) route(&now.mole[m], -1, zone, near_wanted);
    }
  }
#endif

  static void act(void) {
    const int front = beside[now.player][now.facing];
    if (now.holding) {
      now.holding = 0;
    } else if (doughnut_at(front) >= 0) {
      release(front);
      now.holding = 1;
    }
#if MOLES
    else for (int m = HELPERS; m < MOLES; ++m) {
      if (now.hands[m] == GONE || now.mole[m] != front) continue;
      now.hands[m] = GONE;
      now.mole[m] = taken[front] = 0;
    }
#endif
  }

  static void play(int action) {
    memset(taken, 0, sizeof taken);
    taken[now.player] = 1;
    for (int d = 0; d < DOUGHNUTS; ++d) taken[now.doughnut[d]] = 1;
#if MOLES
    for (int m = 0; m < MOLES; ++m) taken[now.mole[m]] |= now.hands[m] != GONE;
#endif
    if (action == 4) {
      act();
    } else {
      if (!now.holding) now.facing = action;
      walk(&now.player, now.holding ? (int)now.facing : -1, action);
    }
#if MOLES
    move_team(0, HELPERS, CONTAINER);
    move_team(HELPERS, MOLES, NEST);
#else
    /* Without moles the doughnuts are interchangeable, as they are for arcsolve. */
    sort(now.doughnut, DOUGHNUTS);
#endif
    int d = 0;
    while (d < DOUGHNUTS && ground[now.doughnut[d]] == CONTAINER && holder_of(now.doughnut[d]) < 0) ++d;
    now.won = d == DOUGHNUTS;
  }
}

#define ACTION(number) d_step { c_code { play(number); }; assert(!won) }

active proctype game() {
  do
  :: ACTION(0)
  :: ACTION(1)
  :: ACTION(2)
  :: ACTION(3)
  :: ACTION(4)
  od
}
