// Package doctor lists the libraries and launchers of this host, tries one, and names what would spoil a run.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"commbench/harness/curves/sweep"
	"commbench/harness/host"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/reporting"
	"commbench/harness/session"
	"commbench/kernels/catalog"
	"commbench/mpibind/locate"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// Examine tries the supervisor's side on the hosts, unless choosing that side failed.
func Examine(ctx context.Context, supervisor *launch.Supervisor, unchosen error, hosts []string) *report.Report {
	r := &report.Report{Title: "doctor", Kind: results.KindDoctor, Findings: spoilers(host.This)}
	chosen := ""
	if unchosen == nil {
		chosen = supervisor.Sides[0].Install.Library
	}
	r.Data = libraries(ctx, supervisor, chosen)
	r.Sections = []report.Section{{Title: "MPI libraries", Table: r.Data}, {Title: "Launchers on PATH", Table: launchers()}}
	if unchosen != nil {
		r.Findings = append(r.Findings, report.Finding{Kind: report.Unfinished, Severity: report.SeverityFail, Message: unchosen.Error()})
	} else {
		try(ctx, supervisor, hosts, r)
	}
	if r.Complete && r.Findings == nil {
		r.Conclusions = append(r.Conclusions, "Nothing was found that would spoil a run.")
	}
	return report.Finish(r)
}

func libraries(ctx context.Context, supervisor *launch.Supervisor, chosen string) report.Table {
	installs := locate.All()
	if chosen != "" && !slices.ContainsFunc(installs, func(i locate.Install) bool { return i.Library == chosen }) {
		installs = append(installs, supervisor.Sides[0].Install)
	}
	var rows []report.Row
	for _, install := range installs {
		library, err := (&launch.Side{Install: install}).Probe(ctx)
		version, used := strings.TrimSpace(library.Version+" "+library.Device), ""
		if err != nil {
			version = err.Error()
		}
		if install.Library == chosen {
			used = "yes"
		}
		rows = append(rows, report.Row{used, version, string(install.ABI), install.Library, cmp.Or(install.Launcher, "none"), install.Origin})
	}
	return report.NewTable([]string{"used", "version", "abi", "library", "launcher", "found by"}, rows)
}

func launchers() report.Table {
	var rows []report.Row
	for _, name := range locate.LauncherNames {
		if path, err := exec.LookPath(name); err == nil {
			rows = append(rows, report.Row{path, string(locate.KindOf(path))})
		}
	}
	return report.NewTable([]string{"launcher", "kind"}, rows)
}

// try starts a rank on every host, and runs a short ping-pong.
func try(ctx context.Context, supervisor *launch.Supervisor, hosts []string, r *report.Report) {
	trial := sweep.Plan{Placement: plan.Placement{Hosts: hosts}, Variants: []results.Variant{catalog.PingPong.Variant()}, Sizes: []int64{8, 64 << 10}}
	layout := plan.Even(hosts, 1)
	layout.Slots[0] = 2
	run, err := (&session.Session{Starter: supervisor}).Run(ctx, results.Header{Kind: results.KindCurves}, plan.Repeat(plan.Launch{Layout: layout}, trial.Steps, 1))
	trialReport, _ := reporting.Report(reporting.Options{}, run) // one run with no options is always reportable
	r.Complete = err == nil && trialReport.Complete
	r.Findings = append(r.Findings, slices.DeleteFunc(trialReport.Findings, func(f report.Finding) bool { return f.Severity == report.SeverityInfo })...)
	for _, section := range trialReport.Sections {
		if section.Lead != nil {
			r.Conclusions = append(r.Conclusions, fmt.Sprintf("A trial works, with a latency of %s. %s", words.Duration(section.Figures["latency_us"]), section.Lead[0]))
		}
	}
}

// spoilers names what on this host would bend the figures.
func spoilers(root host.Root) (findings []report.Finding) {
	warn := func(condition bool, message, next string) {
		if condition {
			findings = append(findings, report.Finding{Kind: report.Disturbance, Severity: report.SeverityWarn, Message: message, Next: next})
		}
	}
	facts, governor := root.Facts(), root.Governor()
	others := int(math.Round(root.Busy(200 * time.Millisecond)))
	locked, limited := host.Limit(unix.RLIMIT_MEMLOCK)
	shm := host.FreeShm()
	warn(facts.Cores < 2, "this process may use one core, so two ranks here would take turns on it.", "Ask for more cores, or lift taskset's limit.")
	warn(others > 0 && others > facts.Cores-2, fmt.Sprintf("other work keeps %d of this host's %d cores busy.", min(others, facts.Cores), facts.Cores), "Measure when the host is idle.")
	warn(governor != "" && governor != "performance", "the processors' frequency governor is "+governor+", so their speed varies.", "Set it with: cpupower frequency-set -g performance")
	warn(slices.Contains([]string{"hpet", "acpi_pm", "jiffies"}, facts.Clock), "the clock source is "+facts.Clock+", which is slow to read or coarse.", "See why the kernel gave up on tsc: dmesg | grep clocksource")
	warn(limited && locked < 1<<30 && slices.ContainsFunc(facts.Ports, func(p results.Port) bool { return p.RDMA }),
		fmt.Sprintf("locked memory is limited to %d KiB, so MPI may fall back from RDMA to TCP.", locked>>10), "Set memlock to unlimited, for ssh and for slurmd.")
	warn(shm != nil && *shm < results.SmallShm,
		"/dev/shm has under 128 MiB free, and shared-memory transports need room there.",
		"Enlarge it; a container takes --shm-size.")
	warn(os.Getenv("LD_PRELOAD") != "", "LD_PRELOAD is set, and the ranks inherit it: "+os.Getenv("LD_PRELOAD"), "Unset it, unless you mean to measure with that tool.")
	return findings
}
