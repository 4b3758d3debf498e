package plan

// treeWidth is how many branches meet at each level of the tree. Up to that many ranks, all talk straight to rank 0,
// and three levels are enough for the largest launch.
const treeWidth = 64

// A Branch is a part of the tree along which steps go out from rank 0, and outcomes come back.
// It has the ranks from First up to End, without End, and First speaks for them all.
type Branch struct{ First, End int }

// BranchOf returns the branch that a rank speaks for.
func BranchOf(rank, ranks int) Branch {
	if rank == 0 {
		return Branch{End: ranks}
	}
	return Branch{First: rank, End: min(ranks, rank+fullBranch(rank))}
}

// fullBranch is how many ranks the branch of a rank other than 0 has room for.
func fullBranch(rank int) int {
	size := 1
	for rank%(size*treeWidth) == 0 {
		size *= treeWidth
	}
	return size
}

// Parent returns the rank that passes steps to a rank other than 0.
func Parent(rank int) int { return rank - rank%(fullBranch(rank)*treeWidth) }

// Children divides the ranks after the first into smaller branches, in order.
func (b Branch) Children() (children []Branch) {
	for rank := b.First + 1; rank < b.End; {
		child := BranchOf(rank, b.End)
		children = append(children, child)
		rank = child.End
	}
	return children
}
