/// The rest of what libjava imports. It will not load unless each exists, but they stand behind native methods that
/// runtime/natives supplies directly, or behind features that the library has been told are absent.
#include "support/fatal.h"

#define UNREACHED(name) \
  extern "C" [[noreturn]] void JVM_##name() { support::abort_with("JVM_" #name " is not implemented"); }

// clang-format off
UNREACHED(AddModuleExports) UNREACHED(AddModuleExportsToAll) UNREACHED(AddModuleExportsToAllUnnamed)
UNREACHED(AddReadsModule) UNREACHED(AreNestMates) UNREACHED(ArrayCopy) UNREACHED(AssertionStatusDirectives)
UNREACHED(BeforeHalt) UNREACHED(CallStackWalk) UNREACHED(ConstantPoolGetClassAt)
UNREACHED(ConstantPoolGetClassAtIfLoaded) UNREACHED(ConstantPoolGetClassRefIndexAt) UNREACHED(ConstantPoolGetDoubleAt)
UNREACHED(ConstantPoolGetFieldAt) UNREACHED(ConstantPoolGetFieldAtIfLoaded) UNREACHED(ConstantPoolGetFloatAt)
UNREACHED(ConstantPoolGetIntAt) UNREACHED(ConstantPoolGetLongAt) UNREACHED(ConstantPoolGetMemberRefInfoAt)
UNREACHED(ConstantPoolGetMethodAt) UNREACHED(ConstantPoolGetMethodAtIfLoaded)
UNREACHED(ConstantPoolGetNameAndTypeRefIndexAt) UNREACHED(ConstantPoolGetNameAndTypeRefInfoAt)
UNREACHED(ConstantPoolGetSize) UNREACHED(ConstantPoolGetStringAt) UNREACHED(ConstantPoolGetTagAt)
UNREACHED(ConstantPoolGetUTF8At) UNREACHED(CurrentCarrierThread)
UNREACHED(CurrentThread) UNREACHED(CurrentTimeMillis) UNREACHED(DefineArchivedModules) UNREACHED(DefineClassWithSource)
UNREACHED(DefineModule) UNREACHED(DesiredAssertionStatus) UNREACHED(DumpClassListToFile) UNREACHED(DumpDynamicArchive)
UNREACHED(DumpThreads) UNREACHED(EnsureMaterializedForStackWalk_func) UNREACHED(ExpandStackFrameInfo)
UNREACHED(FillInStackTrace) UNREACHED(FindClassFromBootLoader) UNREACHED(FindClassFromCaller)
UNREACHED(FindLoadedClass) UNREACHED(FindPrimitiveClass) UNREACHED(FindScopedValueBindings) UNREACHED(FindSignal)
UNREACHED(FreeMemory) UNREACHED(GC) UNREACHED(GetAndClearReferencePendingList) UNREACHED(GetArrayElement)
UNREACHED(GetArrayLength) UNREACHED(GetCDSConfigStatus) UNREACHED(GetCallerClass) UNREACHED(GetClassAccessFlags)
UNREACHED(GetClassAnnotations) UNREACHED(GetClassConstantPool) UNREACHED(GetClassDeclaredConstructors)
UNREACHED(GetClassDeclaredFields) UNREACHED(GetClassDeclaredMethods) UNREACHED(GetClassFileVersion)
UNREACHED(GetClassInterfaces) UNREACHED(GetClassSignature) UNREACHED(GetClassTypeAnnotations)
UNREACHED(GetDeclaredClasses) UNREACHED(GetDeclaringClass) UNREACHED(GetEnclosingMethodInfo)
UNREACHED(GetExtendedNPEMessage) UNREACHED(GetFieldTypeAnnotations) UNREACHED(GetMethodParameters)
UNREACHED(GetMethodTypeAnnotations) UNREACHED(GetNanoTimeAdjustment) UNREACHED(GetNestHost) UNREACHED(GetNestMembers)
UNREACHED(GetNextThreadIdOffset) UNREACHED(GetPermittedSubclasses) UNREACHED(GetPrimitiveArrayElement)
UNREACHED(GetProperties) UNREACHED(GetRandomSeedForDumping) UNREACHED(GetRecordComponents)
UNREACHED(GetSimpleBinaryName) UNREACHED(GetStackTrace) UNREACHED(GetSystemPackage) UNREACHED(GetSystemPackages)
UNREACHED(Halt) UNREACHED(HasReferencePendingList) UNREACHED(HoldsLock) UNREACHED(IHashCode)
UNREACHED(InitAgentProperties) UNREACHED(InitClassName) UNREACHED(InitStackTraceElement)
UNREACHED(InitStackTraceElementArray) UNREACHED(InitializeFromArchive) UNREACHED(InternString) UNREACHED(Interrupt)
UNREACHED(InvokeMethod) UNREACHED(IsContainerized) UNREACHED(IsContinuationsSupported) UNREACHED(IsFinalizationEnabled)
UNREACHED(IsForeignLinkerSupported) UNREACHED(IsHiddenClass) UNREACHED(IsPreviewEnabled) UNREACHED(IsRecord)
UNREACHED(IsUseContainerSupport) UNREACHED(LatestUserDefinedLoader) UNREACHED(LogLambdaFormInvoker)
UNREACHED(LookupDefineClass) UNREACHED(LookupLambdaProxyClassFromArchive) UNREACHED(MaxMemory) UNREACHED(MoreStackWalk)
UNREACHED(NeedsClassInitBarrierForCDS) UNREACHED(NewArray) UNREACHED(NewInstanceFromConstructor)
UNREACHED(NewMultiArray) UNREACHED(PhantomReferenceRefersTo) UNREACHED(RaiseSignal) UNREACHED(ReferenceClear)
UNREACHED(ReferenceRefersTo) UNREACHED(RegisterContinuationMethods) UNREACHED(RegisterLambdaProxyClassForArchiving)
UNREACHED(RegisterSignal) UNREACHED(ReportFinalizationComplete) UNREACHED(ScopedValueCache) UNREACHED(SetArrayElement)
UNREACHED(SetBootLoaderUnnamedModule) UNREACHED(SetCurrentThread) UNREACHED(SetNativeThreadName)
UNREACHED(SetPrimitiveArrayElement) UNREACHED(SetScopedValueCache) UNREACHED(SetStackWalkContinuation)
UNREACHED(SetThreadPriority) UNREACHED(SleepNanos) UNREACHED(StartThread) UNREACHED(TakeVirtualThreadListToUnblock)
UNREACHED(TotalMemory) UNREACHED(VirtualThreadDisableSuspend) UNREACHED(VirtualThreadEnd) UNREACHED(VirtualThreadMount)
UNREACHED(VirtualThreadPinnedEvent) UNREACHED(VirtualThreadStart) UNREACHED(VirtualThreadUnmount)
UNREACHED(WaitForReferencePendingList) UNREACHED(Yield)
// Those that updates of JDK 25 have added.
UNREACHED(AOTEndRecording) UNREACHED(ReferenceGet)
// Those of libmanagement, and of the thread dumps that go with it.
UNREACHED(CreateThreadSnapshot) UNREACHED(GetAllThreads) UNREACHED(GetVmArguments)
    // clang-format on
