package mild

import (
	"slices"

	"commbench/harness/accept/claim"
	"commbench/results/report"
	"commbench/results/words"
)

// The causes.
type (
	// A SlowHost has a low bandwidth in one direction or in both, the worse first.
	SlowHost struct{ Directions []*Suspect }
	// A NoisyHost delays its collectives.
	NoisyHost struct{ *Suspect }
)

// Judge names the suspects that were confirmed. Of those that were neither confirmed nor cleared,
// it lists the ones that may be slow enough to fail, and then the rest.
func Judge(suspects []*Suspect, names []string) (findings []claim.Finding, mayFail, undecided []string) {
	var slow []int
	directions := map[int][]*Suspect{}
	for _, s := range suspects {
		switch {
		case s.IsConfirmed() && s.Ability == Quiet:
			f := claim.Warning(claim.CheckLatency, report.Disturbance, NoisyHost{s})
			findings = append(findings, f.Blaming(names[s.Host]))
		case s.IsConfirmed():
			if directions[s.Host] == nil {
				slow = append(slow, s.Host)
			}
			directions[s.Host] = append(directions[s.Host], s)
		case s.Ability == Quiet || s.IsCleared():
		case s.MayFail():
			mayFail = append(mayFail, names[s.Host])
		default:
			undecided = append(undecided, names[s.Host])
		}
	}
	for _, host := range slow {
		findings = append(findings, slowHost(directions[host]).Blaming(names[host]))
	}
	return findings, words.Distinct(mayFail), words.Distinct(undecided)
}

func slowHost(directions []*Suspect) claim.Finding {
	if directions[len(directions)-1].Share() < directions[0].Share() {
		slices.Reverse(directions)
	}
	f := claim.Warning(claim.CheckBandwidth, report.SlowHost, SlowHost{directions})
	if directions[0].Share() <= FailingShare {
		f.Severity = report.SeverityFail
	}
	return f
}
