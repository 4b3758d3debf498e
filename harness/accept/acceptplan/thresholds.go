package acceptplan

// Under a time limit, a launch may begin until this share of the limit has passed.
const (
	loneLaunchUntil   = 0.55
	retestLaunchUntil = 0.8
	launchUntil       = 0.9
)

// Launches.
const (
	// maxDepth bounds a chain of launches in which each follows from the one before, so that a run always ends.
	maxDepth = 8
	// mostRetestLaunches bounds the launches that return to earlier hosts only to retest them.
	mostRetestLaunches = 3
	// mostLoneLaunches bounds the launches of a single host, which each take a second or so.
	mostLoneLaunches = 8
	// healthyPartners join the hosts that cannot be in the main launch: two to confirm a fault, and one to spare.
	healthyPartners = 3
	// A second look tries a likely culprit with secondLookPartners of the hosts that it failed with,
	// and adds secondLookBystanders that failed with none. That is enough to tell a host from a link.
	secondLookPartners   = 3
	secondLookBystanders = 2
)
