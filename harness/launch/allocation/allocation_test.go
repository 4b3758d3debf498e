package allocation

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type variables map[string]string

func hostsWith(t *testing.T, set variables) ([]string, error) {
	t.Setenv("CSM_ALLOCATION_ID", set["CSM_ALLOCATION_ID"])
	for _, source := range sources {
		t.Setenv(source.variable, set[source.variable])
	}
	return Hosts()
}

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "hosts")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEachBatchSystemGivesItsHosts(t *testing.T) {
	for _, c := range []struct {
		set  variables
		want string
	}{
		{variables{}, ""},
		{variables{"SLURM_JOB_NODELIST": "N[1-2]", "PBS_NODEFILE": "/no/such"}, "N1 N2"},
		{variables{"PBS_NODEFILE": fileWith(t, "b.site\nb.site\na.site\nb.site\n")}, "b.site a.site"},
		{variables{"PBS_NODEFILE": fileWith(t, "\ufeff# job 7\r\nB\r\n\r\nb\r\na # last\r\n")}, "B a"},
		{variables{"LSB_DJOB_HOSTFILE": fileWith(t, "a\nb\nc\n"), "LSB_MCPU_HOSTS": "a 1 b 1"}, "a b c"},
		{variables{"LSB_DJOB_HOSTFILE": "/no/such", "LSB_MCPU_HOSTS": "a 1 b 4 "}, "a b"},
		{variables{"LSB_HOSTS": "a a b b"}, "a b"},
		{variables{"LSB_MCPU_HOSTS": "batch2 1 a 42 b 42", "CSM_ALLOCATION_ID": "7"}, "a b"},
		{variables{"LSB_DJOB_HOSTFILE": fileWith(t, "batch2\na\na\n"), "CSM_ALLOCATION_ID": "7"}, "a"},
		{variables{"LSB_MCPU_HOSTS": "a 42 b 42", "CSM_ALLOCATION_ID": "7"}, "a b"},
	} {
		if hosts, err := hostsWith(t, c.set); err != nil || strings.Join(hosts, " ") != c.want {
			t.Errorf("%v: %v, %v", c.set, hosts, err)
		}
	}
}

func TestAnAllocationThatCannotBeReadIsAnError(t *testing.T) {
	for want, set := range map[string]variables{
		"PBS_NODEFILE: open /no/such":   {"PBS_NODEFILE": "/no/such"},
		"it names no host":              {"PBS_NODEFILE": fileWith(t, "\n")},
		`"-x" is not a host name`:       {"LSB_HOSTS": "a -x"},
		`"b" is not followed by a numb`: {"LSB_MCPU_HOSTS": "a 1 b"},
		"the range 2-1 is reversed":     {"SLURM_JOB_NODELIST": "n[2-1]"},
	} {
		if _, err := hostsWith(t, set); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: %v", set, err)
		}
	}
}

func TestAFileMayListEverySlotOfALargeCluster(t *testing.T) {
	if testing.Short() {
		t.Skip("the file is large")
	}
	var text strings.Builder
	for i := range 16384 {
		text.WriteString(strings.Repeat(fmt.Sprintf("node%05d.hsn.cluster.example\n", i), 64))
	}
	if hosts, err := hostsWith(t, variables{"PBS_NODEFILE": fileWith(t, text.String())}); len(hosts) != 16384 {
		t.Error(len(hosts), err)
	}
}

func TestLSFsTwoListsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pairs, names string
		for _, name := range rapid.SliceOf(rapid.StringMatching(`[a-cA-C]\d?`)).Draw(t, "hosts") {
			slots := rapid.IntRange(1, 5).Draw(t, "slots")
			pairs += fmt.Sprint(name, " ", slots, " ")
			names += strings.Repeat(name+" ", slots)
		}
		byPairs, err := fromPairs(pairs)
		byNames, _ := fromNames(names)
		if err != nil || !slices.Equal(byPairs, byNames) {
			t.Fatal(byPairs, byNames, err)
		}
	})
}
