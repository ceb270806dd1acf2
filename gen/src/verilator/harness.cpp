// Holds every instance of one kind of block, behind a C interface.
//
// Outputs live in the caller's arrays, each instance's together. An edge reads wired inputs from
// the array of the cycle that ends and fills that of the cycle that begins, so that it visits each
// model once. Variables are numbered: inputs, then registers, RAMs' read registers, and RAMs.
// A function that can fail returns null, or else a message that lasts until the next call.

#include "verilated/Vkind.h"
#include "verilated/Vkind___024root.h"
#include "verilated_syms.h"

#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

// Verilator's own handlers would end the whole process.
void vl_fatal(const char* file, int line, const char*, const char* message) {
    throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + message);
}

void vl_finish(const char* file, int line, const char* scope) {
    vl_fatal(file, line, scope, "Verilog $finish");
}

extern std::string ocube_data_folder;

namespace {

using Root = Vkind___024root;

// A null scope stands for a user's state, which is not public.
struct Place {
    const char* scope;
    const char* name;
    size_t entry_bytes;
    size_t entries;
    // Which 32 bits of a wide entry.
    size_t column;
};

#include "kind.h"

struct Variable {
    // From the root of a model, and the same in every instance.
    ptrdiff_t offset;
    size_t entry_bytes;
};

struct Instances {
    VerilatedContext context;
    std::vector<std::unique_ptr<Vkind>> models;
    std::vector<Variable> variables;
    std::string failure;

    void add_variable(const void* first, size_t entry_bytes) {
        const char* root = reinterpret_cast<const char*>(models[0]->rootp);
        variables.push_back({static_cast<const char*>(first) - root, entry_bytes});
    }

    void locate_variables() {
        each_input(*models[0]->rootp, [&](auto& input) { add_variable(&input, sizeof input); });
        for (const Place& place : STATE) {
            if (!place.scope) {
                variables.push_back({});
                continue;
            }
            const std::string path = std::string("i0.") + place.scope;
            const VerilatedScope* scope = context.scopeFind(path.c_str());
            const VerilatedVar* found = scope ? scope->varFind(place.name) : nullptr;
            if (!found || found->entSize() != place.entry_bytes
                || found->totalSize() != place.entry_bytes * place.entries) {
                throw std::runtime_error(std::string("`") + place.scope + "." + place.name
                                         + "` is missing or has another size");
            }
            add_variable(static_cast<IData*>(found->datap()) + place.column, place.entry_bytes);
        }
    }

    template <typename Use>
    void with_word(uint32_t instance, uint32_t variable, uint32_t address, Use use) {
        const auto [offset, bytes] = variables[variable];
        char* word = reinterpret_cast<char*>(models[instance]->rootp) + offset + address * bytes;
        switch (bytes) {
        case 0: return;
        case 1: return use(*reinterpret_cast<CData*>(word));
        case 2: return use(*reinterpret_cast<SData*>(word));
        default: return use(*reinterpret_cast<IData*>(word));
        }
    }

    template <typename Work> const char* attempt(Work work) {
        Verilated::threadContextp(&context);
        try {
            work();
            return nullptr;
        } catch (const std::exception& error) {
            failure = error.what();
            return failure.c_str();
        }
    }
};

}  // namespace

#define EXPORT extern "C" __attribute__((visibility("default")))

EXPORT Instances* ocube_new() { return new Instances; }

EXPORT void ocube_delete(Instances* self) {
    Verilated::threadContextp(&self->context);
    delete self;
}

// Makes `count` instances, at least one, and gives their outputs at power-on.
EXPORT const char* ocube_start(Instances* self, uint32_t count, const char* data,
                               uint32_t* outputs) {
    static std::once_flag is_set;
    std::call_once(is_set, [&] { ocube_data_folder = data; });
    return self->attempt([&] {
        self->context.threads(1);
        for (size_t index = 0; index < count; ++index) {
            const std::string name = "i" + std::to_string(index);
            self->models.push_back(std::make_unique<Vkind>(&self->context, name.c_str()));
            Vkind& model = *self->models.back();
            model.clock = 1;
            model.reset = 0;
            each_input(*model.rootp, [](auto& input) { input = 0; });
            model.eval();
            publish(*model.rootp, outputs + index * OUTPUTS);
        }
        self->locate_variables();
    });
}

// `sources` has an index into `before` for each wired input of each instance.
EXPORT const char* ocube_edge(Instances* self, bool reset, const uint32_t* sources,
                              const uint32_t* before, uint32_t* after) {
    return self->attempt([&] {
        for (const auto& model : self->models) {
            Root& root = *model->rootp;
            fetch(root, before, sources);
            root.reset = reset;
            root.clock = 0;
            model->eval();
            root.clock = 1;
            model->eval();
            publish(root, after);
            sources += WIRED_INPUTS;
            after += OUTPUTS;
        }
    });
}

EXPORT uint32_t ocube_get(Instances* self, uint32_t instance, uint32_t variable, uint32_t address) {
    uint32_t value = 0;
    self->with_word(instance, variable, address, [&](auto& word) { value = word; });
    return value;
}

EXPORT void ocube_set(Instances* self, uint32_t instance, uint32_t variable, uint32_t address,
                      uint32_t value) {
    self->with_word(instance, variable, address, [&](auto& word) { word = value; });
}
