import Verify.Main

/-! The main theorems and their axioms, for `scripts/verify --axioms`. -/

#check Wa30.confirm
#check M0r0.confirm
#print Proof
#print Claim.Holds
#print axioms Wa30.confirm
#print axioms M0r0.confirm
#print axioms main
