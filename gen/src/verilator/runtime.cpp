// Verilator's support code, with two changes for a user's Verilog: `$readmemh` finds its files in
// the model's own folder, and `$display` leaves the standard output to the report.

#include <cstdio>
#include <fstream>
#include <string>

std::string ocube_data_folder;

namespace std {
inline FILE* ocube_fopen(const char* name, const char* mode) {
    return fopen((name[0] == '/' ? name : ocube_data_folder + "/" + name).c_str(), mode);
}
}  // namespace std
using std::ocube_fopen;

#define fopen ocube_fopen
#define VL_PRINTF(...) std::fprintf(stderr, __VA_ARGS__)

#include "verilated.cpp"
#include "verilated_threads.cpp"
