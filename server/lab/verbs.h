// The verbs of lockon-lab. Each takes its own name as argv[0] and returns the exit code.
#ifndef LAB_VERBS_H
#define LAB_VERBS_H

int verb_run(int argc, char **argv);
int verb_sweep(int argc, char **argv);
int verb_dodge(int argc, char **argv);
int verb_sheet(int argc, char **argv);
int verb_encounter(int argc, char **argv);
int verb_plot(int argc, char **argv);
int verb_settings(int argc, char **argv);
int verb_script(int argc, char **argv);
int verb_map(int argc, char **argv);
int verb_replay(int argc, char **argv);

#endif
