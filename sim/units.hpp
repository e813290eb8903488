#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <string>

namespace weft {

/// The arithmetic that times and sizes share: a 64-bit count that mixes only with its own kind.
template <class Self>
class Counted {
 public:
  constexpr Counted() = default;
  constexpr explicit Counted(std::int64_t count) : count_(count) {}

  [[nodiscard]] constexpr std::int64_t count() const { return count_; }

  friend constexpr bool operator==(Self a, Self b) { return a.count_ == b.count_; }
  friend constexpr auto operator<=>(Self a, Self b) { return a.count_ <=> b.count_; }
  friend constexpr Self operator+(Self a, Self b) { return Self(a.count_ + b.count_); }
  friend constexpr Self operator-(Self a, Self b) { return Self(a.count_ - b.count_); }
  friend constexpr Self operator*(Self a, std::int64_t n) { return Self(a.count_ * n); }
  friend constexpr Self operator/(Self a, std::int64_t n) { return Self(a.count_ / n); }
  friend constexpr Self& operator+=(Self& a, Self b) { return a = a + b; }
  friend constexpr Self& operator-=(Self& a, Self b) { return a = a - b; }

  /// How many `unit`s it takes to cover `whole`.
  friend constexpr std::int64_t ceil_div(Self whole, Self unit) {
    return (whole.count_ + unit.count_ - 1) / unit.count_;
  }
  friend constexpr double ratio(Self a, Self b) {
    return static_cast<double>(a.count_) / static_cast<double>(b.count_);
  }

 private:
  std::int64_t count_ = 0;
};

[[noreturn]] void refuse_time_past_limit();

/// An instant or a duration, in picoseconds.
class Time : public Counted<Time> {
 public:
  using Counted::Counted;

  /// Ten days: low enough that a sum of several times cannot overflow before it is checked.
  static constexpr Time limit() { return Time(864'000'000'000'000'000); }
  static constexpr Time never() { return Time(std::numeric_limits<std::int64_t>::max()); }

  /// Rounds a non-negative figure to the nearest tick, and refuses one past the limit.
  static constexpr Time picoseconds(double ps) {
    if (!(ps <= static_cast<double>(limit().count()))) refuse_time_past_limit();
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and llround is a library call
    return Time(static_cast<std::int64_t>(ps + 0.5));
  }
  static constexpr Time nanoseconds(double ns) { return picoseconds(ns * 1e3); }
  static constexpr Time microseconds(double us) { return picoseconds(us * 1e6); }
  static constexpr Time seconds(double s) { return picoseconds(s * 1e12); }

  [[nodiscard]] constexpr double in_seconds() const { return static_cast<double>(count()) / 1e12; }
  [[nodiscard]] constexpr double in_microseconds() const {
    return static_cast<double>(count()) / 1e6;
  }
  [[nodiscard]] constexpr Time scaled(double factor) const {
    return picoseconds(static_cast<double>(count()) * factor);
  }
};

class Bytes : public Counted<Bytes> {
 public:
  using Counted::Counted;

  /// The largest message: 1 TiB.
  static constexpr Bytes limit() { return Bytes(std::int64_t{1} << 40); }

  [[nodiscard]] constexpr Bytes scaled(double factor) const {
    return Bytes(static_cast<std::int64_t>(static_cast<double>(count()) * factor));
  }
};

/// Bytes a second. Kept as its inverse, so that timing a transfer is one multiplication.
/// The default rate is infinite.
class Rate {
 public:
  constexpr Rate() = default;

  static constexpr Rate bytes_per_second(double rate) { return Rate(1e12 / rate); }
  static constexpr Rate bits_per_second(double rate) { return bytes_per_second(rate / 8); }

  [[nodiscard]] constexpr double in_bytes_per_second() const { return 1e12 / ps_per_byte_; }
  [[nodiscard]] constexpr Rate scaled(double factor) const { return Rate(ps_per_byte_ / factor); }

  friend constexpr Time operator/(Bytes size, Rate rate) {
    return Time::picoseconds(static_cast<double>(size.count()) * rate.ps_per_byte_);
  }
  friend constexpr bool operator==(Rate, Rate) = default;
  friend constexpr auto operator<=>(Rate a, Rate b) { return b.ps_per_byte_ <=> a.ps_per_byte_; }

 private:
  constexpr explicit Rate(double ps_per_byte) : ps_per_byte_(ps_per_byte) {}

  double ps_per_byte_ = 0;
};

/// For people: "1.25 us", "4 KiB", "1.5 GB/s". Sizes are exact; the others have four figures.
std::string to_text(Time time);
std::string to_text(Bytes size);
std::string to_text(Rate rate);

inline namespace literals {
constexpr Time operator""_ns(unsigned long long n) {
  return Time(static_cast<std::int64_t>(n)) * 1000;
}
constexpr Time operator""_us(unsigned long long n) {
  return operator""_ns(n)*1000;
}
constexpr Time operator""_ms(unsigned long long n) {
  return operator""_us(n)*1000;
}
constexpr Bytes operator""_B(unsigned long long n) {
  return Bytes(static_cast<std::int64_t>(n));
}
constexpr Bytes operator""_KiB(unsigned long long n) {
  return operator""_B(n)*1024;
}
constexpr Bytes operator""_MiB(unsigned long long n) {
  return operator""_KiB(n)*1024;
}
}  // namespace literals

}  // namespace weft
