package launch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"syscall"
	"time"

	"github.com/docker/go-units"
	"golang.org/x/sys/unix"

	"commbench/harness/contact"
	"commbench/harness/notation"
	"commbench/harness/wire"
	"commbench/results"
	"commbench/results/words"
)

func (j *job) lacksBinary() bool {
	return slices.ContainsFunc(j.exits, func(e exit) bool { return e.status == noBinary })
}

// diagnose says why a job, now ended, gave no answer.
func (j *job) diagnose(ctx context.Context, exited, overdue bool, ended time.Time) []results.Record {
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
	alive := map[string]bool{}
	switch {
	case j.refusal != nil:
		return []results.Record{{Fault: j.refusal}}
	case j.lacksBinary():
		return []results.Record{{Fault: j.missingBinary()}}
	case j.failures != nil:
		return j.contactRecords(ctx, hostOf)
	case j.exits != nil:
		fault = j.death(hostOf)
	case exited && j.step == nil:
		fault = &results.Fault{Kind: results.FaultLaunch, Message: fmt.Sprintf("%s ended (%s) before the ranks were up", j.side.launcher, j.process.command.ProcessState)}
	case exited:
		fault = &results.Fault{Kind: results.FaultDied, Message: fmt.Sprintf("%s ended (%s) %s", j.side.launcher, j.process.command.ProcessState, j.step.During())}
	case overdue:
		message := fmt.Sprintf("the ranks had not finished after %s %s", j.step.Deadline.Round(lookEvery), j.step.During())
		return []results.Record{{Fault: &results.Fault{Kind: results.FaultOverdue, Message: message}}}
	default:
		fault, alive = j.hang(hostOf, ended), j.aliveAt(ended, hostOf)
	}
	if advice := j.shmAdvice(hostOf); advice != "" && (exited || j.exits != nil) {
		fault.Message += ". " + advice
	}
	j.noise.quote(j.supervisor.Log)
	return []results.Record{{Fault: j.findDeadHosts(ctx, fault, alive)}}
}

// aliveAt marks the hosts that were still giving signs of life when a job timed out, and so did not cause that by dying.
func (j *job) aliveAt(ended time.Time, hostOf []string) map[string]bool {
	alive := map[string]bool{}
	for number, rank := range j.ranks {
		if ended.Sub(rank.heard) < j.supervisor.Timeout/2 {
			alive[hostOf[number]] = true
		}
	}
	return alive
}

// findDeadHosts looks for a cause of a fault in hosts on which nothing starts, among those not known to be alive.
func (j *job) findDeadHosts(ctx context.Context, fault *results.Fault, alive map[string]bool) *results.Fault {
	hosts := j.launch.Layout.Hosts
	doubted := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return alive[host] })
	first := j.supervisor.rollCall(ctx, j.side, doubted)
	silent := slices.DeleteFunc(doubted, func(host string) bool {
		answer, asked := first[host]
		return !asked || answer != ""
	})
	// A healthy host can be slow to answer while the launcher still clears up the lost job, so each is asked twice.
	second := j.supervisor.rollCall(ctx, j.side, silent)
	dead := slices.DeleteFunc(silent, func(host string) bool { return second[host] != "" })
	switch {
	case len(dead) == 0 || ctx.Err() != nil:
		return fault
	case len(alive) == 0 && len(dead) == len(first):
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
		signal := syscall.Signal(first.status - signalled)
		how, remedy = "was killed by "+unix.SignalName(signal), signalRemedy(signal)
	}
	waiting := slices.DeleteFunc(j.teamOf(first.rank), func(rank int) bool { return rank == first.rank })
	if how += " " + j.step.During(); len(waiting) > 0 {
		how += ", while " + words.NameRanks(waiting, hostOf) + " waited for it"
	}
	return &results.Fault{Kind: results.FaultDied, Hosts: []string{host}, Message: fmt.Sprintf("rank %d on %s %s. %s", first.rank, host, how, remedy)}
}

func signalRemedy(signal syscall.Signal) string {
	switch signal {
	case syscall.SIGKILL:
		return "The kernel sends that when memory runs out, and a batch system when a limit is passed: " +
			"see that host's kernel log, and the job's"
	case syscall.SIGHUP:
		return "That is sent when a terminal or a login session closes: start the run with nohup, or as a batch job"
	case syscall.SIGBUS:
		return "That is how a library fails when the file system behind its shared memory is full"
	case syscall.SIGSEGV, syscall.SIGILL, syscall.SIGFPE, syscall.SIGABRT:
		return "That is a crash: try another transport or MPI build, and see that host's kernel log"
	case syscall.SIGXCPU, syscall.SIGXFSZ:
		return "It passed a limit on processor time or file size: see ulimit -a on that host"
	}
	return "Another process sent that signal, such as the batch system, the launcher or a user"
}

// TinyShm is the room in /dev/shm below which that is the likely cause of a crash.
const TinyShm = 32 << 20

// ShmAdvice says what to do about a tiny /dev/shm.
func ShmAdvice(host string, free int64) string {
	return fmt.Sprintf("/dev/shm on %s has only %s free, and MPI libraries need room there. "+
		"Enlarge it; a container takes --shm-size", host, units.BytesSize(float64(free)))
}

func (j *job) shmAdvice(hostOf []string) string {
	for number, rank := range j.ranks {
		if free := rank.surroundings.FreeShm; free != nil && *free < TinyShm {
			return ShmAdvice(hostOf[number], *free)
		}
	}
	return ""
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
		fault.Message = fmt.Sprintf("%s gave no sign of life for %s %s", words.NameRanks(silent, hostOf), timeout, j.step.During())
		if waiting != nil {
			fault.Message += ", while " + words.NameRanks(waiting, hostOf) + " waited for it"
		}
		fault.Message += ". Check whether the process was stopped, or its host went down"
		for _, rank := range silent {
			fault.Hosts = append(fault.Hosts, hostOf[rank])
		}
	default:
		fault.Message = fmt.Sprintf("%s waited for each other for over %s %s, though all are alive. A link may have failed: 'commbench accept' finds which. "+
			"If the network is just slow, raise --timeout", cmp.Or(words.NameRanks(waiting, hostOf), "the ranks"), timeout, j.step.During())
	}
	return fault
}

func (j *job) contactRecords(ctx context.Context, hostOf []string) []results.Record {
	failed := &results.Contact{Hosts: hostOf, Sparse: j.launch.Contact.Sparse(len(hostOf)), Fine: j.launch.Contact.Fine}
	for _, pair := range slices.SortedFunc(maps.Keys(j.failures), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		// A rank that is blocked on one partner answers no other, which says nothing of those links.
		elsewhere := func(rank int) bool {
			blocked := j.ranks[rank].blocked
			return blocked != nil && [2]int{blocked.A, blocked.B} != pair
		}
		if !elsewhere(pair[0]) && !elsewhere(pair[1]) || !elsewhere(pair[0]) && j.ranks[pair[0]].blocked != nil || !elsewhere(pair[1]) && j.ranks[pair[1]].blocked != nil {
			failed.Failures = append(failed.Failures, j.failures[pair])
		}
	}
	// Two ranks that are each blocked on a third say nothing of each other, but some failure must stand.
	if failed.Failures == nil {
		failed.Failures = slices.Collect(maps.Values(j.failures))
	}
	failed.Sparse = failed.Sparse || slices.ContainsFunc(j.ranks, func(r rankState) bool { return r.blocked != nil || !r.contacted })
	addresses := make([]map[string]string, len(j.ranks))
	for number, rank := range j.ranks {
		addresses[number] = rank.surroundings.Addresses
	}
	library, _ := j.side.Probe(ctx) // the ranks have loaded it
	contact.FindDuplicate(failed, addresses, library, j.launch.Contact.Partners)
	return []results.Record{{Contact: failed}, {Fault: contact.Fault(failed)}}
}
