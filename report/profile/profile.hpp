#pragma once

#include "analysis/profile/profile.hpp"
#include "report/document.hpp"

namespace weft {

Document profile_document(const Profile& profile);

}  // namespace weft
