package transfer

import (
	"strconv"
	"strings"
)

// fetchScript is bash, in which Script fills in the words between @ signs.
// It is a single line, since it travels as one of a launcher's arguments.
const fetchScript = `fetched=; ` +
	`for folder in "${TMPDIR:-/tmp}" /tmp /dev/shm /var/tmp; do ` +
	`folder=$(mktemp -d "$folder/commbench.XXXXXXXX" 2>/dev/null) || continue; ` +
	`trap 'rm -rf "$folder"' EXIT; ` +
	`file=$folder/commbench; : >"$file"; chmod 700 "$file"; ` +
	// On a file system that is mounted with noexec, the file is still not executable.
	`[ -x "$file" ] && for address in @ADDRESSES@; do ` +
	// An address that does not answer is given up after 3 seconds. The copy itself may take an hour.
	`timeout 3 bash -c ": <>/dev/tcp/$address/@PORT@" 2>/dev/null || continue; ` +
	`timeout 3600 bash -c "exec 3<>/dev/tcp/$address/@PORT@; echo @HASH@ get >&3; cat <&3" >"$file" 2>/dev/null; ` +
	// Another program may have answered at that address, so the file is kept only if its hash is right.
	`[ "$(sha256sum <"$file")" = "@HASH@  -" ] && exec {kept}<"$file" && fetched=/proc/$$/fd/$kept && break; ` +
	`done; ` +
	`rm -rf "$folder"; trap - EXIT; ` +
	`[ -n "$fetched" ] && break; ` +
	`done; `

// Script returns bash commands that fetch the file into a private temporary folder, and set $fetched to a path for it.
// The folder is removed at once and the file lives on as an open descriptor, so nothing is left however the job ends.
// If the file cannot be fetched, $fetched is empty.
func (s *Server) Script() string {
	return strings.NewReplacer(
		"@ADDRESSES@", strings.Join(s.Addresses, " "),
		"@PORT@", strconv.Itoa(s.Port),
		"@HASH@", s.hash,
	).Replace(fetchScript)
}
