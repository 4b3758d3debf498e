/* Runs a command under a seccomp filter that refuses process_vm_readv and process_vm_writev, as a container's may. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc < 2) return 1;

  /* Each of the two calls jumps to the last rule. */
  struct sock_filter rules[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 2, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_writev, 1, 0),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
  };
  struct sock_fprog filter = {.len = sizeof rules / sizeof *rules, .filter = rules};

  int error = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (error) return 1;
  error = prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
  if (error) return 1;
  return execvp(argv[1], argv + 1);
}
