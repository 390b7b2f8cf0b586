/// AES (FIPS 197) with the library's round keys, and the modes ECB, CBC and CTR. GCM is CTR and ghash_x86.cpp.
#include <array>

#include "vm/objects/library.h"
#include "vm/shortcuts/routine.h"

namespace vm::shortcuts {
namespace {

enum class Way : bool { encrypt, decrypt };

template <Way kWay, bool kIsLast>
[[gnu::target(MINIVM_AVX2)]] void aes_round(Block& state, const Block& key) {
  if constexpr (kWay == Way::encrypt) state = kIsLast ? _mm_aesenclast_si128(state, key) : _mm_aesenc_si128(state, key);
  if constexpr (kWay == Way::decrypt) state = kIsLast ? _mm_aesdeclast_si128(state, key) : _mm_aesdec_si128(state, key);
}

template <Way kWay, bool kIsLast>
[[gnu::target(MINIVM_AVX512)]] void aes_round(WideBlock& state, const WideBlock& key) {
  if constexpr (kWay == Way::encrypt)
    state = kIsLast ? _mm512_aesenclast_epi128(state, key) : _mm512_aesenc_epi128(state, key);
  if constexpr (kWay == Way::decrypt)
    state = kIsLast ? _mm512_aesdeclast_epi128(state, key) : _mm512_aesdec_epi128(state, key);
}

MINIVM_BEGIN_AVX2

constexpr std::size_t kBlockBytes = sizeof(Block);
constexpr std::string_view kAesCrypt = "com/sun/crypto/provider/AESCrypt";
constexpr std::string_view kCodeBook = "com/sun/crypto/provider/ElectronicCodeBook";
constexpr std::string_view kChaining = "com/sun/crypto/provider/CipherBlockChaining";
constexpr std::string_view kCounterMode = "com/sun/crypto/provider/CounterMode";

LibraryClass aes_class{kAesCrypt};
LibraryField<Object*> aes_keys{kAesCrypt, "K"};
LibraryField<Object*> mode_cipher{"com/sun/crypto/provider/FeedbackCipher", "embeddedCipher"};
LibraryField<Object*> chained_block{kChaining, "r"};
LibraryField<Object*> counter_block{kCounterMode, "counter"};
LibraryField<Object*> key_stream_block{kCounterMode, "encryptedCounter"};
LibraryField<std::int32_t> key_stream_used{kCounterMode, "used"};

std::uint8_t* bytes_in(Thread& thread, LibraryField<Object*>& field, Ref object) {
  return static_cast<Array*>(field.get(thread, object))->elements<std::uint8_t>().data();
}

template <Way kWay>
class Aes {
public:
  /// False unless `cipher` is AES, and has a key.
  bool take_keys(Thread& thread, Object* cipher) {
    auto* words = aes_class.is_instance(cipher) ? static_cast<Array*>(aes_keys.get(thread, cipher)) : nullptr;
    if (!words) return false;
    rounds_ = words->length / 4 - 1;
    for (std::size_t round = 0; round <= rounds_; ++round) {
      // For decryption the library keeps the last key first.
      const std::size_t place = kWay == Way::encrypt ? round : round < rounds_ ? round + 1 : 0;
      keys_[round] = read<Block>(&words->elements<std::uint32_t>()[4 * place]);
      reverse_bytes<4>(keys_[round]);
    }
    return true;
  }

  /// A round takes several cycles, so it pays to have several vectors under way.
  template <class V, std::size_t kCount>
  [[gnu::always_inline]] void apply(std::array<V, kCount>& states) const {
    V key;
    repeat(key, keys_[0]);
    for (V& state : states) state ^= key;
    for (std::size_t round = 1; round < rounds_; ++round) {
      repeat(key, keys_[round]);
      for (V& state : states) aes_round<kWay, false>(state, key);
    }
    repeat(key, keys_[rounds_]);
    for (V& state : states) aes_round<kWay, true>(state, key);
  }

  Block applied_to(Block block) const {
    std::array states{block};
    apply(states);
    return states[0];
  }

private:
  std::array<Block, 15> keys_;
  std::size_t rounds_ = 0;
};

/// Calls `work(states, offset)` with ever smaller arrays of vectors, until all the whole blocks of `size` are done.
template <class Work>
[[gnu::always_inline]] inline void in_batches(std::size_t size, Work work) {
  std::size_t offset = 0;
  const auto run = [&]<class Batch>(std::type_identity<Batch>) MINIVM_INLINE {
    for (Batch states; offset + sizeof states <= size; offset += sizeof states) work(states, offset);
  };
  using WideBatch = std::array<WideBlock, 4>;
  if (size >= sizeof(WideBatch) && may_use(Extension::avx512))
    with_wide_vectors([&] { run(std::type_identity<WideBatch>()); });
  run(std::type_identity<std::array<Block, 8>>());
  run(std::type_identity<std::array<Block, 1>>());
}

/// Loads each vector by itself, so that the batch can stay in registers.
template <class V, std::size_t kCount>
[[gnu::always_inline]] inline void add_bytes(std::array<V, kCount>& states, const std::uint8_t* bytes) {
  for (std::size_t index = 0; index < kCount; ++index) {
    V vector;
    std::memcpy(&vector, bytes + index * sizeof(V), sizeof vector);
    states[index] ^= vector;
  }
}

template <Way kWay>
void each_block_alone(const Aes<kWay>& aes, Object* /*mode*/, Thread& /*thread*/, const std::uint8_t* in,
                      std::uint8_t* out, std::size_t size) {
  in_batches(size, [=, &aes](auto& states, std::size_t offset) MINIVM_INLINE {
    std::memcpy(&states, in + offset, sizeof states);
    aes.apply(states);
    write(out + offset, states);
  });
}

void encrypt_chain(const Aes<Way::encrypt>& aes, Object* mode, Thread& thread, const std::uint8_t* in,
                   std::uint8_t* out, std::size_t size) {
  std::uint8_t* kept = bytes_in(thread, chained_block, mode);
  auto previous = read<Block>(kept);
  for (std::size_t offset = 0; offset + kBlockBytes <= size; offset += kBlockBytes) {
    previous = aes.applied_to(previous ^ read<Block>(in + offset));
    write(out + offset, previous);
  }
  write(kept, previous);
}

void decrypt_chain(const Aes<Way::decrypt>& aes, Object* mode, Thread& thread, const std::uint8_t* in,
                   std::uint8_t* out, std::size_t size) {
  std::uint8_t* kept = bytes_in(thread, chained_block, mode);
  in_batches(size,
             [=, &aes]<class V, std::size_t kCount>(std::array<V, kCount>& states, std::size_t offset) MINIVM_INLINE {
               std::memcpy(&states, in + offset, sizeof states);
               // The first block follows the one that was kept, and each other its neighbour.
               V before;
               shuffle<long long>(before, states[0], [](std::size_t lane) { return lane < 2 ? lane : lane - 2; });
               before[0] = read<Block>(kept)[0];
               before[1] = read<Block>(kept)[1];
               write(kept, read<Block>(in + offset + sizeof states - kBlockBytes));
               aes.apply(states);
               states[0] ^= before;
               for (std::size_t index = 1; index < kCount; ++index) {
                 std::memcpy(&before, in + offset + index * sizeof(V) - kBlockBytes, sizeof before);
                 states[index] ^= before;
               }
               write(out + offset, states);
             });
}

/// The low half of the counter does not overflow on the way.
void add_key_stream(const Aes<Way::encrypt>& aes, Block counter, const std::uint8_t* in, std::uint8_t* out,
                    std::size_t size) {
  in_batches(
      size, [=, &aes]<class V, std::size_t kCount>(std::array<V, kCount>& states, std::size_t offset) MINIVM_INLINE {
        constexpr std::size_t kBlocks = sizeof(V) / kBlockBytes;
        using Counters = Vector<std::uint64_t, 2 * kBlocks>;
        Counters counters;
        Counters step;
        repeat(counters, Block(Vector<std::uint64_t, 2>(counter) + Vector<std::uint64_t, 2>{offset / kBlockBytes}));
        repeat(step, Block{kBlocks});
        shuffle<long long>(states[0], WideBlock{0, 0, 1, 0, 2, 0, 3, 0}, [](std::size_t lane) { return lane; });
        counters += Counters(states[0]);
        for (V& state : states) {
          state = V(counters);
          reverse_bytes<kBlockBytes>(state);
          counters += step;
        }
        aes.apply(states);
        add_bytes(states, in + offset);
        write(out + offset, states);
      });
}

/// The counter is one big-endian number. What is left of the key stream's last block serves the next call.
void count_blocks(const Aes<Way::encrypt>& aes, Object* mode, Thread& thread, const std::uint8_t* in, std::uint8_t* out,
                  std::size_t size) {
  std::uint8_t* stream = bytes_in(thread, key_stream_block, mode);
  std::size_t used = key_stream_used.get(mode);
  std::size_t done = 0;
  const auto use_stream = [&] {
    for (; done < size && used < kBlockBytes; ++done) out[done] = in[done] ^ stream[used++];
  };
  use_stream();

  std::uint8_t* kept = bytes_in(thread, counter_block, mode);
  auto block = read<Block>(kept);
  reverse_bytes<kBlockBytes>(block);
  auto counter = std::bit_cast<unsigned __int128>(block);
  while (std::size_t blocks = (size - done) / kBlockBytes) {
    blocks = std::min(blocks - 1, ~std::uint64_t(counter)) + 1;
    add_key_stream(aes, std::bit_cast<Block>(counter), in + done, out + done, blocks * kBlockBytes);
    counter += blocks;
    done += blocks * kBlockBytes;
  }
  if (done < size) {
    write(stream, Block{});
    add_key_stream(aes, std::bit_cast<Block>(counter++), stream, stream, kBlockBytes);
    used = 0;
    use_stream();
  }
  block = std::bit_cast<Block>(counter);
  reverse_bytes<kBlockBytes>(block);
  write(kept, block);
  key_stream_used.set(mode, std::int32_t(used));
}

template <Way kWay>
Outcome one_block(Call call, Handle cipher, Handle from, std::int32_t from_start, Handle to, std::int32_t to_start) {
  const auto in = call.part<std::uint8_t>(from, from_start, kBlockBytes);
  const auto out = call.part<std::uint8_t>(to, to_start, kBlockBytes);
  Aes<kWay> aes;
  if (!in || !out || !aes.take_keys(call.thread, *cipher)) return kDeclined;
  write(out.data(), aes.applied_to(read<Block>(in.data())));
  return 0;
}

/// The modes serve other ciphers too, which are left to the library.
template <Way kWay, auto transform>
Outcome in_mode(Call call, Handle mode, Handle from, std::int32_t from_start, std::int32_t count, Handle to,
                std::int32_t to_start) {
  const auto in = call.part<std::uint8_t>(from, from_start, count);
  const auto out = call.part<std::uint8_t>(to, to_start, count);
  Aes<kWay> aes;
  if (!in || !out || !aes.take_keys(call.thread, mode_cipher.get(call.thread, mode))) return kDeclined;
  return call.in_pieces(count, 1, [&](std::size_t done, std::size_t size) {
    transform(aes, *mode, call.thread, in + done, out + done, size);
  });
}

constexpr std::string_view kInMode = "([BII[BI)I";

constexpr Shortcut kAesTable[] = {
    {kAesCrypt, "implEncryptBlock", "([BI[BI)V", routine<one_block<Way::encrypt>>, Extension::aes},
    {kAesCrypt, "implDecryptBlock", "([BI[BI)V", routine<one_block<Way::decrypt>>, Extension::aes},
    {kCodeBook, "implECBEncrypt", kInMode, routine<in_mode<Way::encrypt, each_block_alone<Way::encrypt>>>,
     Extension::aes},
    {kCodeBook, "implECBDecrypt", kInMode, routine<in_mode<Way::decrypt, each_block_alone<Way::decrypt>>>,
     Extension::aes},
    {kChaining, "implEncrypt", kInMode, routine<in_mode<Way::encrypt, encrypt_chain>>, Extension::aes},
    {kChaining, "implDecrypt", kInMode, routine<in_mode<Way::decrypt, decrypt_chain>>, Extension::aes},
    {kCounterMode, "implCrypt", kInMode, routine<in_mode<Way::encrypt, count_blocks>>, Extension::aes},
};

MINIVM_END_AVX2

}  // namespace

constinit const std::span<const Shortcut> kAes = kAesTable;

}  // namespace vm::shortcuts
