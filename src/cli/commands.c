#include "cli/cli.h"

const LpCommand *const lp_commands[] = {
    &lp_audit_command,
    &lp_explain_command,
    &lp_mutate_command,
    &lp_diff_command,
    &lp_report_command,
    &lp_verify_command,
    &lp_init_command,
    &lp_fix_command,
    &lp_history_command,
    &lp_doctor_command,
    NULL,
};
