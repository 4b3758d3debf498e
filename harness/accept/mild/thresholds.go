package mild

// Who is a suspect.
const (
	// The reference is referenceQuantile of the hosts, which is still a healthy host when over half are mildly slow.
	referenceQuantile = 0.7
	// A host is tried below suspectShare of the reference. A trial is cheap, so that is half of the least fault.
	suspectShare = 0.975
	// Its trials go round up to mostPartners near hosts.
	mostPartners = 4
)

// How its trials are judged. A share is the suspect's score over its control's.
const (
	// A first trial at parShare clears it, and so do clearingTrials at nearShare.
	parShare       = 0.99
	nearShare      = 0.98
	clearingTrials = 2
	// It is named once it has had neededTrials, and lies leastErrors standard errors below its controls.
	// Chance gives that to fewer than one suspect in 10,000, and an unsteady cluster has many suspects.
	neededTrials = 7
	leastErrors  = 10
	// mostTrials leave room for some that are disturbed, and for unsteady scores.
	mostTrials = 14
	// The two shares lie between the faults that must be told apart: a host that is 5% slow is named, one that is
	// 7% slow passes, and one that is 10% slow fails. A share is measured to about half a percent.
	NamedShare   = 0.965
	FailingShare = 0.912
)

// Where the streams scatter.
const (
	// A suspect is cleared once it lies clearingErrors standard errors above mustFailShare.
	// That takes fewestRoughTrials, so that one disturbed control cannot do it.
	mustFailShare     = 0.9
	clearingErrors    = 2.5
	fewestRoughTrials = 3
	// A median's standard error is medianError times that of a mean.
	medianError = 1.25
	// A suspect that is not cleared is in doubt at doubtedShare, which leaves room for chance above mustFailShare.
	doubtedShare = 0.935
	// Until it has left that doubt, it gets up to mostDoubtedTrials.
	mostDoubtedTrials = 2 * mostTrials
)
