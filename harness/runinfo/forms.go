package runinfo

import (
	"slices"
	"strings"

	"commbench/kernels/catalog"
	"commbench/results"
)

// NameForm names a kernel with the options that make its form, as in "allreduce (persistent)".
func NameForm(form results.Variant) string { return withPhrase(form.Kernel, formPhrase(form)) }

// formPhrase describes a form's options. It is empty for the default form.
func formPhrase(form results.Variant) string {
	kernel := catalog.Find(form.Kernel)
	if kernel == nil {
		return string(form.Options)
	}
	return strings.Join(kernel.Describe(results.Variant{Kernel: form.Kernel, Options: form.Options}), ", ")
}

func withPhrase(kernels, phrase string) string {
	if phrase == "" {
		return kernels
	}
	return kernels + " (" + phrase + ")"
}

// ListForms names some of a suite's forms in few words, as in "put, get; bcast, scan (persistent)".
// A kernel's name alone stands for all the forms that the suite has of it.
func ListForms(forms, suite []results.Variant) string {
	var phrases []string
	kernelsOf := map[string][]string{}
	for _, form := range forms {
		phrase := phraseAmong(form, forms, suite)
		if kernelsOf[phrase] == nil {
			phrases = append(phrases, phrase)
		}
		if !slices.Contains(kernelsOf[phrase], form.Kernel) {
			kernelsOf[phrase] = append(kernelsOf[phrase], form.Kernel)
		}
	}
	var lists []string
	for _, phrase := range phrases {
		lists = append(lists, withPhrase(strings.Join(kernelsOf[phrase], ", "), phrase))
	}
	return strings.Join(lists, "; ")
}

// phraseAmong describes one of the listed forms. It is empty if every form that its kernel has in the suite is listed.
func phraseAmong(form results.Variant, listed, suite []results.Variant) string {
	isUnlistedSibling := func(other results.Variant) bool {
		isSame := func(v results.Variant) bool { return v.Kernel == other.Kernel && v.Options == other.Options }
		return other.Kernel == form.Kernel && !slices.ContainsFunc(listed, isSame)
	}
	switch {
	case !slices.ContainsFunc(suite, isUnlistedSibling):
		return ""
	case form.Options == "":
		return "default form"
	}
	return formPhrase(form)
}
