#ifdef __cplusplus
extern "C" {
#endif

extern const int Table[4];
int gap(int A, int B);
int sum(const int *Values, int Count);

#ifdef __cplusplus
}
#endif
