package launch

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"commbench/harness/plan"
	"commbench/mpibind/abi"
	"commbench/mpibind/locate"
	"commbench/mpibind/locate/locatetest"
	"commbench/results"
)

func TestAProgramMustBeAbleToUseTheSidesLibrary(t *testing.T) {
	mpich := locatetest.New(t, abi.FamilyMPICH)
	folder := filepath.Dir(mpich.Library)
	const main = "int main(void) { return 0; }"
	linked := locatetest.Compile(t, folder+"/linked", main, "-L"+folder, "-Wl,--no-as-needed,-rpath,"+folder, "-lmpi")
	static := locatetest.Compile(t, folder+"/static", "int PMPI_Init;"+main)
	for _, c := range []struct {
		program      string
		abi          abi.Name
		wantError    string
		wantUnlinked bool
	}{
		{program: linked, abi: abi.MPICH},
		{program: mpich.Launcher, abi: abi.MPICH, wantUnlinked: true},
		{program: linked, abi: abi.OpenMPI, wantError: "side b has the openmpi ABI"},
		{program: static, abi: abi.MPICH, wantError: "statically"},
	} {
		side := Side{Label: "b", Install: locate.Install{ABI: c.abi}, Program: []string{c.program}}
		err := side.CheckProgram(t.Context())
		if c.wantError != "" && !strings.Contains(fmt.Sprint(err), c.wantError) {
			t.Errorf("%+v: %v", c, err)
		}
		if c.wantError == "" && (err != nil || side.unlinked != c.wantUnlinked || side.library.Version != "Fake 1") {
			t.Errorf("%+v: %v, %+v", c, err, side)
		}
	}
}

func runApplication(t *testing.T, script string, limit time.Duration) (*Supervisor, []results.Record) {
	side := sideWith(t, `shift 2; exec "$@"`)
	side.Install.Library = locatetest.New(t, abi.FamilyMPICH).Library
	side.Env = []string{"UCX_TLS=tcp"}
	side.Program = []string{"sh", "-c", script, side.Install.Library}
	s := supervise(t, side, patient)
	s.ApplicationLimit = limit
	_, records := s.Start(t.Context(), plan.Launch{Application: true, Layout: plan.Even(nil, 2)})
	return s, records
}

func TestAnApplicationIsTimedOnTheSidesLibrary(t *testing.T) {
	t.Setenv("LD_PRELOAD", "")
	s, records := runApplication(t, `[ "$LD_PRELOAD $UCX_TLS" = "$0 tcp" ]`, 0)
	timing := records[0].Timing
	if timing == nil || timing.Ranks != 2 || !strings.HasPrefix(timing.Settings, "UCX_TLS=tcp ") {
		t.Fatal(timing, records[0].Fault)
	}
	side := s.Sides[0]
	if s.longest[side] <= 0 || s.applicationPatience(side) != patient+hungApplication*s.longest[side] {
		t.Error("the next run should be held to this one's time")
	}
	if s.applicationPatience(&Side{}) != math.MaxInt64 {
		t.Error("a side's first run has no limit")
	}
}

func TestAnApplicationThatFailsOrHangsHasNoTime(t *testing.T) {
	s, records := runApplication(t, "seq 10; exit 5", 0)
	expectFault(t, records, results.FaultDied, "failed on side a (exit status 5)")
	if log := fmt.Sprint(s.Log); !strings.Contains(log, "printed:\n  3\n") || !strings.HasSuffix(log, "  10\n") {
		t.Error(log)
	}
	_, records = runApplication(t, "sleep 60", 50*time.Millisecond)
	expectFault(t, records, results.FaultHang, "after 50ms, which is the timeout")
}
