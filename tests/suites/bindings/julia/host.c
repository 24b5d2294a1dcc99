// Starts Julia in a measured program, whose thread then has our handlers and our signal stack.
void jl_init(void), jl_atexit_hook(int), *jl_eval_string(const char *);

int main(int count, char **words) {
    jl_init();
    int has_failed = count != 2 || !jl_eval_string(words[1]);
    jl_atexit_hook(has_failed);
    return has_failed;
}
