package catalog

import (
	"cmp"
	"slices"
	"strings"

	"commbench/results"
)

// The words that OSU puts in the title of a nonblocking or a persistent benchmark.
const (
	osuNonblocking = "Non-blocking"
	osuPersistent  = "Persistent"
)

// osuShortTitles has the titles that OSU words in another way than all the others of their kind.
var osuShortTitles = map[string]string{
	"Non-blocking All-to-All Personalized Exchange Latency": "Non-blocking All-to-All Latency",
}

// osuSyncs has OSU's names for those ways to synchronise that it does not just name by their function.
var osuSyncs = map[string]string{
	"lock":     "MPI_Win_lock/unlock",
	"lock_all": "MPI_Win_lock_all/unlock_all",
	"pscw":     "MPI_Win_post/start/complete/wait",
}

// OSUTitle returns the title that OSU gives to this form of a kernel, without "OSU MPI" and "Test".
// A form that OSU lacks gets a title of the same pattern.
func (k *Kernel) OSUTitle(ranks int) string {
	title := k.OSU.Title
	switch {
	case k.OSUHasManyPairs(ranks):
		title = k.OSU.ManyPairsTitle
	case k.Window.BothWays:
		title = k.Needs[0] + " Bi-directional Bandwidth"
	case k.HasWindow() && k.Repetition.Windowed:
		title = k.Needs[0] + " Bandwidth"
	case k.HasManyRoundTrips():
		title = "Multi " + title
	case k.Threads() > 1:
		title = "Multi-threaded " + title
	}

	switch k.Mode {
	case Nonblocking:
		title = osuNonblocking + " " + title
	case Persistent:
		title = persistentTitle(title)
	}
	if short, found := osuShortTitles[title]; found {
		return short
	}
	return title
}

// persistentTitle gives "Allreduce Persistent Latency", but "Latency Persistent" and "Bandwidth Persistent".
func persistentTitle(title string) string {
	if subject, found := strings.CutSuffix(title, " Latency"); found {
		return subject + " " + osuPersistent + " Latency"
	}
	return title + " " + osuPersistent
}

// OSUHasManyPairs reports whether OSU runs so many ranks with its benchmark for several pairs.
func (k *Kernel) OSUHasManyPairs(ranks int) bool { return k.OSU.ManyPairsTitle != "" && ranks > 2 }

// HasManyRoundTrips reports whether the kernel is a ping-pong on any number of pairs at once.
func (k *Kernel) HasManyRoundTrips() bool { return k.Repetition.RoundTrip && k.Teams == Pairs }

// HasWindow reports whether the kernel is one of the one-sided ones.
func (k *Kernel) HasWindow() bool { return k.HasOption(syncOption.Name) }

// HasOption reports whether the kernel has an option of that name.
func (k *Kernel) HasOption(name string) bool {
	return slices.ContainsFunc(k.Options, func(option Option) bool { return option.Name == name })
}

// OSUWindow returns the lines in which OSU says how a one-sided benchmark makes and synchronises its window.
// An imported variant may have ways that commbench cannot run.
func (k *Kernel) OSUWindow(variant results.Variant) []string {
	if !k.HasWindow() {
		return nil
	}
	creation := "MPI_Win_" + winOption.Column(variant)
	way := syncOption.Column(variant)
	sync := cmp.Or(osuSyncs[way], "MPI_Win_"+way)
	return []string{"Window creation: " + creation, "Synchronization: " + sync}
}

// SyncOfOSU returns the value of --sync for one of OSU's ways to synchronise.
func SyncOfOSU(name string) string {
	for way, known := range osuSyncs {
		if strings.EqualFold(known, name) {
			return way
		}
	}
	return strings.TrimPrefix(strings.ToLower(name), "mpi_win_")
}

// OSUForms lists every kernel with every combination of its choices.
// Of two variants that have the same title in OSU, the plainer one comes first.
func OSUForms() (variants []results.Variant) {
	for _, kernel := range All {
		forms := []results.Variant{{Kernel: kernel.Name}}
		for _, option := range kernel.Options {
			forms = append(forms, withOtherValues(forms, option)...)
		}
		variants = append(variants, forms...)
	}
	return variants
}

func withOtherValues(variants []results.Variant, option Option) (others []results.Variant) {
	for _, variant := range variants {
		for _, value := range option.others {
			variant.Options = variant.Options.With(option.Name, value)
			others = append(others, variant)
		}
	}
	return others
}
