package launch

import (
	"fmt"
	"os"
	"time"

	"github.com/docker/go-units"

	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/results"
)

// ShmAdvice says what to do about a tiny /dev/shm.
func ShmAdvice(host string, free int64) string {
	return fmt.Sprintf("/dev/shm on %s has only %s free, and MPI libraries need room there. "+
		"Enlarge it; a container takes --shm-size", host, units.BytesSize(float64(free)))
}

func cannotLaunch(err error) *results.Fault {
	return &results.Fault{Kind: results.FaultLaunch, Message: "cannot start the launcher: " + err.Error()}
}

func missingBinary(hosts []string) *results.Fault {
	message := fmt.Sprintf("the commbench binary is missing on %s, and could not be copied there. "+
		"Copying it needs bash, a temporary folder, and a TCP connection back to this host. "+
		"Install the same build there under the same path", notation.Compress(hosts))
	return &results.Fault{Kind: results.FaultLaunch, Message: message}
}

func launcherEnded(launcher string, state *os.ProcessState, step *plan.Step) *results.Fault {
	if step == nil {
		message := fmt.Sprintf("%s ended (%s) before the ranks were up", launcher, state)
		return &results.Fault{Kind: results.FaultLaunch, Message: message}
	}
	message := fmt.Sprintf("%s ended (%s) %s", launcher, state, step.During())
	return &results.Fault{Kind: results.FaultDied, Message: message}
}

func overdue(step *plan.Step) *results.Fault {
	message := fmt.Sprintf("the ranks had not finished after %s %s", step.Deadline.Round(lookEvery), step.During())
	return &results.Fault{Kind: results.FaultOverdue, Message: message}
}

func nothingStarts(hosts []string, symptom *results.Fault) *results.Fault {
	message := fmt.Sprintf("nothing can be started on any of %s. "+
		"Check the names, that ssh reaches them without a password, and any launcher arguments. %s",
		notation.Compress(hosts), symptom.Message)
	return &results.Fault{Kind: results.FaultLaunch, Message: message}
}

func deadHosts(hosts []string) *results.Fault {
	message := fmt.Sprintf("%s is unreachable: nothing can be started there, while the other hosts answer. "+
		"Check its name, that it is up, and that ssh reaches it without a password", notation.Compress(hosts))
	return &results.Fault{Kind: results.FaultDeadHosts, Hosts: hosts, Message: message}
}

// applicationHung is about an application that outran its patience. isUsersLimit says that the user set that.
func applicationHung(side string, patience time.Duration, isUsersLimit bool) *results.Fault {
	limit := fmt.Sprintf("over %d times its longest run so far", hungApplication)
	if isUsersLimit {
		limit = "the timeout"
	}
	message := fmt.Sprintf("the application had not ended on side %s after %s, which is %s. "+
		"To wait longer, raise --timeout", side, patience.Round(time.Millisecond), limit)
	return &results.Fault{Kind: results.FaultHang, Message: message}
}

func applicationFailed(side string, state *os.ProcessState) *results.Fault {
	message := fmt.Sprintf("the application failed on side %s (%s), so its time means nothing", side, state)
	return &results.Fault{Kind: results.FaultDied, Message: message}
}
