package site

import (
	"errors"
	"slices"
	"testing"

	"commbench/harness/exit"
	"commbench/harness/launch"
	"commbench/harness/notation"
	"commbench/mpibind/locate"
)

func expect[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHostsComeFromTheUserOrElseFromSlurm(t *testing.T) {
	t.Setenv("SLURM_JOB_NODELIST", "Node[1-3]")
	expect(t, (&Site{}).Placement().Hosts, "Node1", "Node2", "Node3")

	named := &Site{Hosts: []notation.Host{{Name: "node2", Slots: 1}, {Name: "other", Slots: 1}}}
	expect(t, named.Placement().Hosts, "Node2", "other")
	expect(t, named.Placement().Slots)
}

func TestOnlyTheCommandLineGivesSlots(t *testing.T) {
	hosts := []notation.Host{{Name: "a", Slots: 2}, {Name: "b", Slots: 1}}
	expect(t, (&Site{Hosts: hosts}).Placement().Slots, 2, 1)
	expect(t, (&Site{HostFile: hosts}).Placement().Slots)
}

func TestALauncherHasChosenTheHosts(t *testing.T) {
	t.Setenv("SLURM_JOB_NODELIST", "node[1-3]")
	t.Setenv("PMI_RANK", "0")
	t.Setenv("PMI_SIZE", "2")
	placement := (&Site{Ranks: []int{2}}).Placement()
	expect(t, placement.Hosts)
	expect(t, placement.Ranks, 2)
}

func TestTheFlagWinsOverTheVariable(t *testing.T) {
	t.Setenv("COMMBENCH_MPI", "intel")
	if library, err := (&Site{}).Library(); library != "intel" || err != nil {
		t.Errorf("without --mpi, got %q and the error %v", library, err)
	}
	if library, err := (&Site{MPI: []string{"mpich"}}).Library(); library != "mpich" || err != nil {
		t.Errorf("with --mpi, got %q and the error %v", library, err)
	}
	if _, err := (&Site{MPI: []string{"mpich", "intel"}}).Library(); err == nil {
		t.Error("two libraries were accepted outside a comparison")
	}
}

func TestLabelsOfSides(t *testing.T) {
	t.Setenv("COMMBENCH_MPI", "intel")
	labels, libraries, err := labelSides([]string{"mpich", "/opt/mpich", "module:mpi/4.1", "new=/opt/a=b", "usual="})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, labels, "mpich", "mpich-2", "4.1", "new", "usual")
	expect(t, libraries, "mpich", "/opt/mpich", "module:mpi/4.1", "/opt/a=b", "intel")

	if _, _, err := labelSides([]string{"mpich", "mpich=/opt/mpich"}); err == nil {
		t.Error("two sides got the same label")
	}
}

func TestValuesOfOneSide(t *testing.T) {
	labels := []string{"a", "b"}
	values := []string{"ALL=1", "a:X=1", "b:X=2", "PATH=/bin:/usr/bin"}
	expect(t, valuesFor("a", labels, values), "ALL=1", "X=1", "PATH=/bin:/usr/bin")
	expect(t, valuesFor("b", labels, values), "ALL=1", "X=2", "PATH=/bin:/usr/bin")

	if CheckVariables(valuesFor("a", labels, []string{"c:X=1"})) == nil {
		t.Error("a variable was accepted for a side that does not exist")
	}
}

func TestASideGetsItsOwnProgram(t *testing.T) {
	sides := []*launch.Side{{Label: "a"}, {Label: "b"}}
	command := []string{"./app", "input"}
	if err := SetApplication(sides, command, []string{"b=./other"}); err != nil {
		t.Fatal(err)
	}
	expect(t, sides[0].Program, "./app", "input")
	expect(t, sides[1].Program, "./other", "input")

	if SetApplication(sides, command, []string{"c=./other"}) == nil {
		t.Error("a program was accepted for a side that does not exist")
	}
}

func TestCodesOfAFailedSearch(t *testing.T) {
	cause := errors.New("no library")
	var codes []int
	for _, err := range []error{nil, locate.BadChoice(cause), cause} {
		codes = append(codes, exit.Of(LocateError(err)).Code)
	}
	expect(t, codes, 0, exit.BadUsage, exit.Unfinished)
}
