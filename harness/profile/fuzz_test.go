package profile

import (
	"encoding/json"
	"testing"

	"commbench/results/resultstest"
)

// fullSnapshot has every field that the counter sends.
const fullSnapshot = `{"state":"finished","rank":0,"ranks":2,"host":"a","process":"7","seconds":2,"age":2,` +
	`"library":"/lib/libmpi.so","version":"MPICH Version: 4.0.2","interfaces":{"eth0":90},` +
	`"levels":[{"level":1,"seconds":1.5},{"level":0,"seconds":0.5}],"objects":[{"path":"/bin/app"}],` +
	`"threads":[{"slice_seconds":0.5,"busy":[900,800,700],"preempted":[1,2,3],"off":[0,0,9],` +
	`"probe_seconds":1e-6,"asleep_seconds":0.01,"regions":[{"level":1,` +
	`"sites":[{"function":"MPI_Send","number":1,"object":1,"offset":16,"calls":2,"bytes":16,"seconds":0.5}],` +
	`"collectives":[{"function":"MPI_Bcast","ranks":2,"bits":4,"calls":1,"bytes":8,"seconds":0.1}],` +
	`"sizes":[{"class":"p2p","bits":4,"messages":2,"bytes":16}],"partners":[{"rank":1,"messages":2,"bytes":16}]}]}]}`

// Whatever one rank sends, the profile of the others can be saved, and opens again.
func FuzzSnapshot(f *testing.F) {
	const other = `{"state":"finished","rank":1,"ranks":2,"host":"b","process":"7","seconds":1,"threads":[{}]}`
	if _, ok := parseSnapshot([]byte(fullSnapshot)); !ok {
		f.Fatal("the undamaged snapshot is refused")
	}
	document := resultstest.NewDocument([]byte(fullSnapshot))
	for place := range document.Places() {
		f.Add(place, resultstest.OddValues[int(place)%len(resultstest.OddValues)])
	}
	f.Fuzz(func(t *testing.T, place uint, value string) {
		var c collector
		report(&c, other)
		report(&c, string(document.With(place, value)))
		profile := c.profile(nil, unresolvedNames)
		if _, err := json.Marshal(profile); err != nil {
			t.Fatal(err)
		}
		for _, rank := range profile.Seen {
			if !rank.CanBeTrue(profile.Ranks) {
				t.Errorf("the profile would not open, because of %+v", rank)
			}
		}
	})
}
