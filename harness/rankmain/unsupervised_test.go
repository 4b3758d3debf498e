package rankmain

import (
	"strings"
	"testing"

	"commbench/harness/exit"
	"commbench/harness/launch"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/site"
)

// The rest of a rank's life needs a real library, and is tested through the command.
func TestChoicesThatAreRefusedUnderALauncher(t *testing.T) {
	hosts := []notation.Host{{Name: "a"}}
	cases := []struct {
		where       site.Site
		ranks, code int
		phrase      string
	}{
		{where: site.Site{MPI: []string{"a", "b"}}, ranks: 2, code: exit.BadUsage, phrase: "given twice"},
		{where: site.Site{Env: []string{"X"}}, ranks: 2, code: exit.BadUsage, phrase: "NAME=VALUE"},
		{where: site.Site{Hosts: hosts}, ranks: 2, code: exit.BadUsage, phrase: "already placed"},
		{where: site.Site{HostFile: hosts}, ranks: 2, code: exit.BadUsage, phrase: "already placed"},
		{where: site.Site{Launcher: []string{"srun"}}, ranks: 2, code: exit.BadUsage, phrase: "already placed"},
		{where: site.Site{LauncherArgs: []string{"-v"}}, ranks: 1, code: exit.BadUsage, phrase: "already placed"},
		{where: site.Site{MPI: []string{"/no/such"}}, ranks: 2, code: exit.BadUsage, phrase: "/no/such"},
		{ranks: 1, code: exit.Unfinished, phrase: "one rank"},
	}
	for _, c := range cases {
		_, err := configure(&launch.Placement{Ranks: c.ranks}, &c.where, plan.Contact{})
		if got := exit.Of(err); got.Code != c.code || !strings.Contains(got.Error(), c.phrase) {
			t.Errorf("%+v: got the code %d and the error %v", c, got.Code, err)
		}
	}
}
