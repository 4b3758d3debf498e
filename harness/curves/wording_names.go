package curves

import (
	"fmt"
	"strings"

	"commbench/kernels/catalog"
	"commbench/results"
)

// Describe names a curve so that it can be told from others: "allreduce, sum of float, 8 ranks, inter-node".
func Describe(id ID) string {
	kernel := declarationOf(id.Variant)
	phrases := append([]string{id.Kernel}, kernel.Describe(id.Variant)...)
	if id.Mode != "" {
		phrases = append(phrases, id.Mode)
	}
	if id.Ranks > 0 && kernel.Teams != catalog.OnePair {
		phrases = append(phrases, fmt.Sprintf("%d ranks", id.Ranks))
	}
	if id.PPN > 1 && id.Locality == results.InterNode {
		phrases = append(phrases, fmt.Sprintf("%d a host", id.PPN))
	}
	if id.Locality != "" {
		phrases = append(phrases, string(id.Locality))
	}
	if id.Further != "" {
		phrases = append(phrases, string(id.Further))
	}
	return strings.Join(phrases, ", ")
}

// Describe names the curve. If its launch had pairs at several distances, the nearest is named by its distance too.
func (c *Curve) Describe() string {
	id := c.ID
	if c.HasSeveralDistances() {
		id.Further = c.Distance()
	}
	return Describe(id)
}

// Name describes the curve, after its File if it has one.
func (c *Curve) Name() string {
	if c.File == "" {
		return c.Describe()
	}
	return c.File + ": " + c.Describe()
}
