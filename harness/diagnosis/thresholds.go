package diagnosis

import "time"

// These spans sort the ranks of a job that has hung. A rank reports at least four times in a timeout.

// aliveWithin is how recently a rank must have reported to count as alive. That allows for one lost report.
func aliveWithin(timeout time.Duration) time.Duration { return timeout / 2 }

// silentAfter is the silence for which a rank is named. It is less than the timeout, since the ranks of a host
// that went down sent their last reports at different moments, and all of them should be named.
func silentAfter(timeout time.Duration) time.Duration { return timeout * 2 / 3 }

// waitingAfter is how long a busy rank must have made no progress to be named as waiting. It is well under the
// timeout, since the rank began to wait after the fault, and its latest report is not fresh.
func waitingAfter(timeout time.Duration) time.Duration { return timeout / 3 }

// lateFailuresWithin is how long after the first of a step's pairs has failed contact the others are waited for.
// They all began together, and a rank that is blocked inside MPI reports twice within the patience.
func lateFailuresWithin(patience time.Duration) time.Duration { return patience * 2 / 3 }
