// The weights with which many equations are added up and checked as one.
#pragma once

#include <initializer_list>

#include "crypto/curve/scalar.hpp"

namespace perdix::crypto {

/// Odd numbers of 128 bits, drawn from a hash of `batch`. If that covers every byte of every equation, errors cannot be
/// chosen to cancel: a false equation passes with probability 2^-127.
std::vector<curve::Scalar> batchWeights(std::initializer_list<ByteView> batch, size_t count);

template <class Item>
  requires std::has_unique_object_representations_v<Item>
ByteView bytesOf(std::span<const Item> items) {
  return {reinterpret_cast<const u8*>(items.data()), items.size_bytes()};
}

}  // namespace perdix::crypto
