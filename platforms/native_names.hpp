#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/yaml.hpp"
#include "models/transport_table.hpp"

namespace weft {

/// A library's own name for a setting, such as MV2_IBA_EAGER_THRESHOLD. A name that sets several
/// keys has one of these for each.
struct NativeName {
  std::string name;
  std::string key;                    // of a parameter, or inside a structured one
  std::string unit;                   // of a bare number; "": the key's own
  std::vector<Transport> transports;  // empty: all
  Yaml values;                        // if present, the library's words and what each means
  std::vector<std::string> lacks;     // the library's words for algorithms that Weft does not have
  Yaml words;                         // if present, values that are special, and what each means
  std::string unless;                 // another name, which overrules this one if it is given too
  std::string idle;                   // if there is no key, why it has no effect
  // Forms of value that a table of words cannot hold.
  bool takes_ranges = false;  // Intel's 1:0-4096;2
  int true_from = 0;          // if above 0, a number that means true from this on
  std::string component;  // if named, one of Open MPI's lists, which means true if it admits this
  // In place of a key, for a name that chooses a path.
  Yaml sets;      // for each word, the keys that it stands for
  Yaml carriers;  // the words of a list, by what they carry

  /// Whether `value` asks for what the library does when the name is not given.
  [[nodiscard]] bool unsets(const Yaml& value) const;
  /// A value for `key`, from one written as the library takes it.
  [[nodiscard]] Yaml translate(const Yaml& value) const;
};

/// Adds a profile's `names` to those that it inherits, or with `none` drops them all.
void read_native_names(const Yaml& map, std::vector<NativeName>& names);

/// The built-in libraries and rule sets whose own file lists `name`. Quick: it parses none of them.
std::vector<std::string_view> libraries_listing(std::string_view name);

/// Whether `word` is a built-in library's name for a setting, or is shaped like one.
bool may_be_native_name(std::string_view word);

/// Whether they are spellings of one name. MPICH reads MPIR_CVAR_NAME as MPICH_NAME too.
bool same_name(std::string_view a, std::string_view b);

/// Open MPI reads its parameters from the environment as OMPI_MCA_name.
std::string_view without_mca_prefix(std::string_view name);

}  // namespace weft
