package contact

// duplicateFailedShare of the pairs that share an address must have failed before that address is blamed.
// Many clusters have such an address and do not use it, and then only the pairs with some other fault fail.
const duplicateFailedShare = 0.9

// mostStalledShare divides a slow pair from a silent one. A pair that spent less of its time in its last wait
// was still moving data when it was given up.
const mostStalledShare = 0.5
