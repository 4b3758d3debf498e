package reach

const (
	// cleanTrips is how many round trips must pass before a silence counts as a black hole.
	// Heavy loss would not let so many through in a row.
	cleanTrips = 8
	// A message that is over suddenGrowth times the one before it can meet a black hole without those round trips.
	suddenGrowth = 2
	// A pair that spent less than crawlingStalledShare of its time in stalls was slow even when it did not stall.
	crawlingStalledShare = 0.5
	// A pair with over tripsPerMildStall round trips for each stall is quick enough for the survey to measure.
	tripsPerMildStall = 8
	// A host or a group is cut off once fewestFailedPairs of its pairs have failed. One pair could be a bad link.
	fewestFailedPairs = 2
)
