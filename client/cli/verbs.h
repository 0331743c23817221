// The commands of `lockon`. Each takes its own name as argv[0] and returns the exit code.
#ifndef CLI_VERBS_H
#define CLI_VERBS_H

int verb_bots(int argc, char **argv);
int verb_ctl(int argc, char **argv);
int verb_spectate(int argc, char **argv);
int verb_ticket(int argc, char **argv);

#endif
