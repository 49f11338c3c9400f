// Asserts which optional extension points m0r0 implements, so that a changed name or signature is a
// compile error. It is in the game's highest layer, where all of its declarations are visible.

#include "checker/core/capabilities.h"
#include "games/common/capabilities.h"
#include "generated/checker.h"
#include "generated/games.h"
#include "generated/heuristics.h"
#include "heuristics/core/capabilities.h"
#include "lean/core/capabilities.h"
#include "lean/m0r0/cases.h"
#include "lean/m0r0/mirror_key.h"
#include "lean/m0r0/precision_candidates.h"
#include "lean/m0r0/terms.h"
#include "lean/m0r0/unpack.h"

namespace arcsolve::m0r0 {

// games/common/capabilities.h
static_assert(HasIsWon<Level>);
static_assert(HasTargetNumber<State>);
static_assert(!HasFindEquivalenceReason<Level>);
static_assert(HasEstimatePlacementCount<Level>);
static_assert(HasToolkitTraits<Level>);
static_assert(HasViewport<Level>);
static_assert(HasDraw<Level>);
static_assert(!HasDrawInitialFrame<Level>);
static_assert(HasCopyFrameStyle<Level>);
static_assert(HasCellText<Level>);
static_assert(HasLegend<Level>);
static_assert(HasRandomLevel<Level>);
static_assert(HasMakeStyledLevel<Level>);
static_assert(HasReadState<Level>);
static_assert(HasReadStates<Level>);
static_assert(HasSketchOpening<Level>);
static_assert(HasGetMaxReadableSide<Level>);
static_assert(HasHiddenFields<Level>);
static_assert(!HasDependsOnEntityIds<State>);
static_assert(!HasReadsEntityIds<Level>);
static_assert(!HasIsSameUpToIds<State>);

// checker/core/capabilities.h
static_assert(HasFindFlaw<Level>);
static_assert(!HasMakeBound<Level>);
static_assert(HasCertifiedSpace<Level>);
static_assert(HasJudge<Level>);
static_assert(HasMakeGameAbstraction<Level>);
static_assert(HasThingsOf<State>);
static_assert(HasPosesIn<Level>);
static_assert(!HasIsRelaxed<Game>);
static_assert(HasIsConsistentOnTransition<MeetingBound, State>);
static_assert(!HasSetRemainingCost<MeetingBound>);

// heuristics/core/capabilities.h
static_assert(HasMakeDomain<Level>);
static_assert(HasGetBoundNames<Level>);
static_assert(HasMakeDivergenceBound<Level>);
static_assert(HasFindQuickArgument<Level>);
static_assert(HasMakeRefiner<Level>);

// lean/core/capabilities.h
static_assert(HasLeanModule<Level>);
static_assert(HasListPrecisionCandidates<Level>);
static_assert(HasWriteStart<Level>);
static_assert(HasAddGeneralTheorem<Level>);
static_assert(HasAddGeneralTheoremForClaim<Level>);

}  // namespace arcsolve::m0r0
