package usage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A tally counts messages or calls.
type tally struct {
	count, bytes int64
	seconds      float64
}

func (t *tally) add(count, bytes int64, seconds float64) {
	*t = tally{t.count + count, t.bytes + bytes, t.seconds + seconds}
}

// A usage sums up a profile.
type usage struct {
	*results.Profile
	hosts      map[string]bool
	classes    map[results.Class]*tally
	localities map[results.Locality]*tally
	functions  map[string]*tally
	// seconds is the run's. inMPI and total are summed over the ranks.
	seconds, inMPI, total float64
}

func entry[K comparable](tallies map[K]*tally, key K) *tally {
	if tallies[key] == nil {
		tallies[key] = &tally{}
	}
	return tallies[key]
}

// calls looks a function up, and does not enter it.
func (u *usage) calls(function string) int64 { return cmp.Or(u.functions[function], &tally{}).count }

func usageOf(p *results.Profile) *usage {
	u := &usage{Profile: p, seconds: p.Seconds, hosts: map[string]bool{}, classes: map[results.Class]*tally{}, localities: map[results.Locality]*tally{}, functions: map[string]*tally{}}
	for _, rank := range p.Seen {
		u.hosts[rank.Host] = true
		u.seconds, u.inMPI, u.total = max(u.seconds, rank.Seconds), u.inMPI+rank.MPISeconds, u.total+rank.Seconds
		for _, f := range rank.Functions {
			entry(u.functions, f.Name).add(f.Calls, f.Bytes, f.Seconds)
		}
		for _, size := range rank.Sizes {
			entry(u.classes, size.Class).add(size.Messages, size.Bytes, 0)
		}
		for _, partner := range rank.Partners {
			entry(u.localities, partner.Locality).add(partner.Messages, partner.Bytes, 0)
		}
	}
	return u
}

func (u *usage) bytes(class results.Class) int64 { return entry(u.classes, class).bytes }

func (u *usage) totalBytes() int64 {
	return u.bytes(results.ClassP2P) + u.bytes(results.ClassCollective) + u.bytes(results.ClassOneSided)
}

// share is the ranks' share of time in MPI, or NaN if calls were not timed.
func (u *usage) share(inMPI, total float64) float64 {
	return words.Pick(u.Timed, inMPI/total, math.NaN())
}

func Report(r *report.Report, runs []*results.Run, view report.View, networks []Network) {
	r.Title = "profile"
	var usages []*usage
	var names []string
	for i, name := range results.RunNames(runs) {
		run := runs[i]
		if run.Profile == nil || run.Profile.Seen == nil {
			continue
		}
		u, prefix := usageOf(run.Profile), words.Pick(len(runs) > 1, name+": ", "")
		usages, names = append(usages, u), append(names, name)
		if u.Partial != "" {
			r.Findings = append(r.Findings, report.Finding{Kind: report.Unfinished, Severity: report.SeverityWarn, Message: prefix + "the counts are partial: " + u.Partial + "."})
		}
		if u.Jobs > 1 && u.Ranks == 1 {
			r.Findings = append(r.Findings, report.Finding{
				Kind: report.Mismatch, Severity: report.SeverityWarn, Next: "Start it with the launcher of the MPI that it was built with.",
				Message: fmt.Sprintf("%sit ran as %d separate jobs of one rank each, as happens under the wrong launcher.", prefix, u.Jobs),
			})
		}
		sentences := words.Pick(u.Synced || networks != nil,
			[]string{"Its jobs overlapped or were placed differently, so their sum gives no estimate and no late rank: profile each by itself."}, nil)
		if !u.Mixed {
			sentences = slices.Concat(u.lateness(), u.advice(networks, &r.Sections, prefix))
		}
		for _, sentence := range sentences {
			r.Conclusions = append(r.Conclusions, prefix+sentence)
		}
	}
	r.Data = runTable(runs, networks)
	switch {
	case view != "":
		r.Data = viewTable(usages, names, view)
		r.Sections = []report.Section{{Title: string(view), Table: r.Data}}
	case len(runs) > 1:
		r.Sections = slices.Insert(r.Sections, 0, report.Section{Title: "Runs", Table: r.Data})
	case usages != nil:
		r.Headline, r.Sections = usages[0].headline(), append(usages[0].sections(), r.Sections...)
	}
}

// ProfileColumns are the columns of a run's row that no label may take.
var ProfileColumns = strings.Split("ranks,p2p_bytes,collective_bytes,total_bytes,one_sided_bytes,p2p_messages,intra_node_bytes,inter_node_bytes,seconds,mpi_share,partial,file", ",")

func runTable(runs []*results.Run, networks []Network) report.Table {
	var labels []string
	for _, run := range runs {
		labels = append(labels, slices.Collect(maps.Keys(run.Header.Labels))...)
	}
	labels = words.Distinct(labels)
	columns := slices.Concat(labels, ProfileColumns)
	for _, network := range networks {
		columns = append(columns, "seconds_communicating_on "+network.Name)
	}
	var rows []report.Row
	for _, run := range runs {
		row := make(report.Row, len(labels), len(columns))
		for i, label := range labels {
			row[i] = run.Header.Labels[label]
		}
		if run.Profile == nil || run.Profile.Seen == nil {
			row = append(row, make(report.Row, len(ProfileColumns)-2)...)
			rows = append(rows, append(append(row, "true", run.Name), make(report.Row, len(networks))...))
			continue
		}
		u := usageOf(run.Profile)
		row = append(row, u.Ranks, u.bytes(results.ClassP2P), u.bytes(results.ClassCollective), u.totalBytes(), u.bytes(results.ClassOneSided),
			entry(u.classes, results.ClassP2P).count, entry(u.localities, results.IntraNode).bytes, entry(u.localities, results.InterNode).bytes,
			u.seconds, report.Figure(u.share(u.inMPI, u.total)), fmt.Sprint(!run.Complete()), run.Name)
		for _, network := range networks {
			row = append(row, report.CellIf(!u.Mixed, u.estimate(network).seconds))
		}
		rows = append(rows, row)
	}
	return report.NewTable(columns, rows)
}

func viewTable(usages []*usage, names []string, view report.View) report.Table {
	var columns string
	var rows []report.Row
	for i, u := range usages {
		var own []report.Row
		switch view {
		case report.ViewMatrix:
			columns, own = "src_rank,dst_rank,messages,bytes,locality", u.pairRows()
		case report.ViewRanks:
			columns, own = "rank,host,messages,p2p_bytes,inter_node_bytes,collective_bytes,one_sided_bytes,seconds,mpi_share,wait_seconds", u.rankRows()
		case report.ViewFunctions:
			columns, own = "function,calls,bytes,seconds", u.functionRows()
		default:
			columns, own = "class,from_bytes,to_bytes,messages,bytes", u.sizeRows()
		}
		for _, row := range own {
			rows = append(rows, append(row, words.Pick(len(usages) > 1, report.Row{names[i]}, nil)...))
		}
	}
	return report.NewTable(strings.Split(columns+words.Pick(len(usages) > 1, ",file", ""), ","), rows)
}

func (u *usage) pairRows() (rows []report.Row) {
	for _, rank := range u.Seen {
		for _, p := range rank.Partners {
			rows = append(rows, report.Row{rank.Rank, report.CellIf(p.Rank >= 0, p.Rank), p.Messages, p.Bytes, string(p.Locality)})
		}
	}
	return rows
}

func (u *usage) rankRows() (rows []report.Row) {
	for _, rank := range u.Seen {
		classes, across := map[results.Class]*tally{}, int64(0)
		for _, size := range rank.Sizes {
			entry(classes, size.Class).add(size.Messages, size.Bytes, 0)
		}
		for _, p := range rank.Partners {
			across += words.Pick(p.Locality == results.InterNode, p.Bytes, 0)
		}
		p2p := entry(classes, results.ClassP2P)
		rows = append(rows, report.Row{
			rank.Rank, rank.Host, p2p.count, p2p.bytes, across, entry(classes, results.ClassCollective).bytes, entry(classes, results.ClassOneSided).bytes,
			rank.Seconds, report.Figure(u.share(rank.MPISeconds, rank.Seconds)), report.CellIf(u.Synced, rank.WaitSeconds),
		})
	}
	return rows
}

func (u *usage) functionRows() (rows []report.Row) {
	for _, name := range slices.SortedFunc(maps.Keys(u.functions), func(a, b string) int {
		return cmp.Or(cmp.Compare(u.functions[b].seconds, u.functions[a].seconds), cmp.Compare(u.functions[b].bytes, u.functions[a].bytes), cmp.Compare(a, b))
	}) {
		f := u.functions[name]
		rows = append(rows, report.Row{name, f.count, f.bytes, report.CellIf(u.Timed, f.seconds)})
	}
	return rows
}

var classes = []results.Class{results.ClassP2P, results.ClassCollective, results.ClassOneSided}

func (u *usage) histogram(class results.Class) (buckets [64]tally) {
	for _, rank := range u.Seen {
		for _, size := range rank.Sizes {
			if size.Class == class {
				buckets[size.Bits].add(size.Messages, size.Bytes, 0)
			}
		}
	}
	return buckets
}

func (u *usage) sizeRows() (rows []report.Row) {
	for _, class := range classes {
		for bits, t := range u.histogram(class) {
			if t.count > 0 {
				rows = append(rows, report.Row{string(class), words.Size(1 << bits >> 1), int64(1)<<bits - 1, t.count, t.bytes})
			}
		}
	}
	return rows
}
