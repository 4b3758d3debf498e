package launch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"commbench/harness/notation"
	"commbench/harness/wire"
	"commbench/results"
)

func (j *job) lacksBinary() bool {
	return slices.ContainsFunc(j.exits, func(e exit) bool { return e.status == noBinary })
}

// diagnose says why a job, now ended, gave no answer.
func (j *job) diagnose(ctx context.Context, exited bool, ended time.Time) []results.Record {
	reported := make([]string, len(j.ranks))
	for i, rank := range j.ranks {
		reported[i] = rank.Host
	}
	for _, e := range j.exits {
		if e.rank >= 0 && e.rank < len(reported) {
			reported[e.rank] = e.host
		}
	}
	hostOf := j.supervisor.rename(ctx, j.side, j.launch.Layout.Hosts, reported)
	var fault *results.Fault
	var alive map[string]bool
	switch {
	case j.refusal != "":
		return []results.Record{{Fault: &results.Fault{Kind: results.FaultLaunch, Message: j.refusal}}}
	case j.lacksBinary():
		return []results.Record{{Fault: j.missingBinary()}}
	case j.failures != nil:
		return j.contactRecords(hostOf)
	case j.exits != nil:
		fault = j.death(hostOf)
	case exited && j.step == nil:
		fault = &results.Fault{Kind: results.FaultLaunch, Message: fmt.Sprintf("%s ended (%s) before the ranks were up", j.side.launcher, j.process.command.ProcessState)}
	case exited:
		fault = &results.Fault{Kind: results.FaultDied, Message: fmt.Sprintf("%s ended (%s) %s", j.side.launcher, j.process.command.ProcessState, j.step.During())}
	default:
		fault, alive = j.hang(hostOf, ended), j.aliveAt(ended, hostOf)
	}
	fault.Message += quote(j.noise)
	return []results.Record{{Fault: j.findDeadHosts(ctx, fault, alive)}}
}

// aliveAt marks the hosts that were still giving signs of life when a job timed out, and so did not cause that by dying.
func (j *job) aliveAt(ended time.Time, hostOf []string) map[string]bool {
	alive := map[string]bool{}
	for number, rank := range j.ranks {
		alive[hostOf[number]] = alive[hostOf[number]] || ended.Sub(rank.heard) < j.supervisor.Timeout/2
	}
	return alive
}

// quote gives the start of what a launcher printed, less its rules.
func quote(noise []string) string {
	noise = slices.DeleteFunc(slices.Clone(noise), func(text string) bool { return strings.Trim(text, "-= *") == "" })
	if len(noise) == 0 {
		return ""
	}
	return "\nIt printed:\n  " + strings.Join(noise[:min(len(noise), 8)], "\n  ")
}

// findDeadHosts looks for a cause of a fault in hosts on which nothing starts, among those not known to be alive.
func (j *job) findDeadHosts(ctx context.Context, fault *results.Fault, alive map[string]bool) *results.Fault {
	hosts := j.launch.Layout.Hosts
	silent := func(called []string) (names []string) {
		for i, answer := range j.supervisor.rollCall(ctx, j.side, called) {
			if answer == "" {
				names = append(names, called[i])
			}
		}
		return names
	}
	// A healthy host can be slow to answer while the launcher still clears up the lost job, so each is asked twice.
	dead := silent(silent(slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return alive[host] })))
	switch {
	case dead == nil || ctx.Err() != nil:
		return fault
	case len(dead) == len(hosts):
		// Then the launcher is the likelier cause.
		return &results.Fault{Kind: results.FaultLaunch, Message: fmt.Sprintf(
			"nothing can be started on any of %s. Check the names, that ssh reaches them without a password, and any launcher arguments. %s",
			notation.Compress(dead), fault.Message)}
	}
	return &results.Fault{Kind: results.FaultDeadHosts, Hosts: dead, Message: fmt.Sprintf(
		"%s is unreachable: nothing can be started there, while the other hosts answer. Check its name, that it is up, and that ssh reaches it without a password",
		notation.Compress(dead))}
}

func (j *job) missingBinary() *results.Fault {
	var hosts []string
	for _, e := range j.exits {
		if e.status == noBinary {
			hosts = append(hosts, e.host)
		}
	}
	return &results.Fault{Kind: results.FaultLaunch, Message: fmt.Sprintf(
		"the commbench binary is missing on %s, and could not be copied there (that takes bash, a temporary folder, and a TCP connection back to this host). "+
			"Install the same build there under the same path", notation.Compress(hosts))}
}

// death names the rank that ended first, preferring one that was killed outright: the rest follow from losing it.
func (j *job) death(hostOf []string) *results.Fault {
	const signalled = 128
	first := j.exits[max(0, slices.IndexFunc(j.exits, func(e exit) bool { return e.status == signalled+int(syscall.SIGKILL) }))]
	host := first.host
	if first.rank >= 0 && first.rank < len(hostOf) {
		host = hostOf[first.rank]
	}
	how, remedy := fmt.Sprintf("exited with status %d", first.status), "Run 'commbench doctor' with the same --mpi and --hosts"
	if first.status > signalled {
		how, remedy = "was killed by "+unix.SignalName(syscall.Signal(first.status-signalled)), "See that host's kernel log: running out of memory is a common cause"
	}
	waiting := slices.DeleteFunc(j.teamOf(first.rank), func(rank int) bool { return rank == first.rank })
	if how += " " + j.step.During(); len(waiting) > 0 {
		how += ", while " + results.NameRanks(waiting, hostOf) + " waited for it"
	}
	return &results.Fault{Kind: results.FaultDied, Hosts: []string{host}, Message: fmt.Sprintf("rank %d on %s %s. %s", first.rank, host, how, remedy)}
}

func (j *job) teamOf(rank int) []int {
	if j.step != nil {
		for _, team := range j.step.Teams {
			if slices.Contains(team, rank) {
				return slices.Clone(team)
			}
		}
	}
	return nil
}

func (j *job) hang(hostOf []string, ended time.Time) *results.Fault {
	timeout := j.supervisor.Timeout
	var unseen, silent, waiting []int
	for number, rank := range j.ranks {
		switch {
		case rank.heard.IsZero():
			unseen = append(unseen, number)
		case j.silent(rank, ended, timeout*2/3):
			silent = append(silent, number)
		case rank.Phase != wire.Idle && rank.Stuck > timeout/3:
			waiting = append(waiting, number)
		}
	}
	fault := &results.Fault{Kind: results.FaultHang}
	switch {
	case unseen != nil && j.step == nil:
		fault.Kind = results.FaultLaunch
		fault.Message = fmt.Sprintf("%d of %d ranks had not started after %s. If launching is just slow here, raise --timeout", len(unseen), len(j.ranks), timeout)
	case silent != nil:
		fault.Message = fmt.Sprintf("%s gave no sign of life for %s %s", results.NameRanks(silent, hostOf), timeout, j.step.During())
		if waiting != nil {
			fault.Message += ", while " + results.NameRanks(waiting, hostOf) + " waited for it"
		}
		fault.Message += ". Check whether the process was stopped, or its host went down"
		for _, rank := range silent {
			fault.Hosts = append(fault.Hosts, hostOf[rank])
		}
	default:
		fault.Message = fmt.Sprintf("%s waited for each other for over %s %s, though all are alive. A link may have failed: 'commbench accept' finds which. "+
			"If the network is just slow, raise --timeout", cmp.Or(results.NameRanks(waiting, hostOf), "the ranks"), timeout, j.step.During())
	}
	return fault
}

func (j *job) contactRecords(hostOf []string) []results.Record {
	contact := &results.Contact{Hosts: hostOf, Sparse: j.launch.Contact.Sparse(len(hostOf))}
	for _, pair := range slices.SortedFunc(maps.Keys(j.failures), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		// A rank that is blocked on one partner answers no other, which says nothing of those links.
		elsewhere := func(rank int) bool {
			blocked := j.ranks[rank].blocked
			return blocked != nil && [2]int{blocked.A, blocked.B} != pair
		}
		if !elsewhere(pair[0]) && !elsewhere(pair[1]) || !elsewhere(pair[0]) && j.ranks[pair[0]].blocked != nil || !elsewhere(pair[1]) && j.ranks[pair[1]].blocked != nil {
			contact.Failures = append(contact.Failures, j.failures[pair])
		}
	}
	contact.Sparse = contact.Sparse || slices.ContainsFunc(j.ranks, func(r rankState) bool { return r.blocked != nil || !r.contacted })
	return []results.Record{{Contact: contact}, {Fault: contact.Fault()}}
}
