package rank

import "commbench/kernels/catalog"

// Readings are what a rank saw of a batch, laid out so that one reduction to the maximum gives the whole team's.
// The values are a status and then columns, each with an entry for every repetition.
type readings struct {
	values      []int64
	reps, ranks int
	// oneClock says that the columns of arrivals and exits are there.
	oneClock bool
}

// The status.
const (
	clockErrorIndex = iota
	damagedIndex
	statusLength
)

// The columns.
const (
	timeColumn = iota
	// firstInColumn is negated, so that its maximum is the first arrival.
	firstInColumn
	lastInColumn
	lastOutColumn
	allColumns
)

func newReadings(reps, ranks int, oneClock bool) readings {
	columns := 1
	if oneClock {
		columns = allColumns
	}
	return readings{values: make([]int64, statusLength+columns*reps), reps: reps, ranks: ranks, oneClock: oneClock}
}

// withValues returns readings of the same shape.
func (r readings) withValues(values []int64) readings {
	r.values = values
	return r
}

func (r readings) column(index int) []int64 { return r.values[statusLength+index*r.reps:][:r.reps] }

func (r readings) setStatus(clockErrorNs int64, damaged bool) {
	r.values[clockErrorIndex] = clockErrorNs
	r.values[damagedIndex] = boolWord(damaged)
}

func (r readings) clockErrorNs() int64 { return r.values[clockErrorIndex] }
func (r readings) damaged() bool       { return r.values[damagedIndex] != 0 }

// times has how long each repetition took. It is 0 for a rank that is not timed.
func (r readings) times() []int64 { return r.column(timeColumn) }

// setStay notes when a rank entered and left repetition i, on the team's clock.
// The rank's number goes in the low digits of a time, so that the maximum also says whose time it was.
func (r readings) setStay(i, rank int, entered, left int64) {
	r.column(firstInColumn)[i] = -entered
	r.column(lastInColumn)[i] = entered*int64(r.ranks) + int64(rank)
	r.column(lastOutColumn)[i] = left*int64(r.ranks) + int64(rank)
}

// An event is a rank's arrival or exit.
type event struct {
	ns   int64
	rank int
}

func (r readings) event(column, i int) event {
	value := r.column(column)[i]
	return event{ns: value / int64(r.ranks), rank: int(value % int64(r.ranks))}
}

func (r readings) firstInNs(i int) int64 { return -r.column(firstInColumn)[i] }
func (r readings) lastIn(i int) event    { return r.event(lastInColumn, i) }
func (r readings) lastOut(i int) event   { return r.event(lastOutColumn, i) }

// combine returns one time for each repetition, from the whole team's readings.
func (r readings) combine(how catalog.Combination) []int64 {
	ns := make([]int64, r.reps)
	for i := range ns {
		switch how {
		case catalog.SlowestRank:
			ns[i] = r.times()[i]
		case catalog.FirstToLastArrival:
			ns[i] = r.lastIn(i).ns - r.firstInNs(i)
		case catalog.LastArrivalToLastExit:
			ns[i] = r.lastOut(i).ns - r.lastIn(i).ns
		}
	}
	return ns
}

func boolWord(on bool) int64 {
	if on {
		return 1
	}
	return 0
}
