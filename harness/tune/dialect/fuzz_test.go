package dialect

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"commbench/results/contests"
)

// Whatever is found in a library's file, the rules that are made from it are JSON.
func FuzzMPICHsFile(f *testing.F) {
	f.Add(mpich4.Image)
	f.Add(bytes.Replace(mpich4.Image, []byte("bcast"), []byte("\x7f"), 1))
	f.Fuzz(func(t *testing.T, image []byte) {
		library := mpich4
		library.Image = image
		dialect, err := newMPICH(library)
		if err != nil {
			return
		}
		scope := contests.Scope{Kernel: "alltoall", Shape: contests.Shape{Ranks: 2, PPN: 1}}
		for _, algorithm := range dialect.Algorithms("alltoall").Algorithms {
			rule := contests.Rule{Scope: scope, Choice: algorithm.Name, From: 8, To: 64}
			if text := dialect.Settings([]contests.Rule{rule}, "/").Files[algorithmsFile]; !json.Valid([]byte(text)) {
				t.Errorf("the rules are no JSON:\n%s", text)
			}
		}
	})
}

func FuzzSettingsAmongArguments(f *testing.F) {
	f.Add("--mca coll_tuned_alltoall_algorithm 2 -x OMPI_MCA_coll=^tuned -genv B 2 -env")
	f.Fuzz(func(t *testing.T, line string) {
		for _, setting := range SettingsIn(strings.Fields(line)) {
			name, value, hasValue := strings.Cut(setting, "=")
			if !hasValue {
				t.Errorf("%q is no setting", setting)
			}
			if err := openMPI5.CheckValue(name, value); err != nil && !Steers(name) {
				t.Errorf("%s is not the library's, and was refused: %v", name, err)
			}
			if nearest := openMPI5.Nearest(name); nearest != "" && !openMPI5.Knows(nearest) {
				t.Errorf("the unknown %s is suggested", nearest)
			}
		}
	})
}
