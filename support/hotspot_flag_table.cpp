/// Every product flag of JDK 25's HotSpot that minivm does not declare, and the diagnostic and experimental ones that
/// concern collection or that start scripts use. To honour one, declare a Flag of its name and delete it here.
#include "support/hotspot_flags.h"

namespace support {
namespace {

constexpr bool kUnderAnyCollector = false;
constexpr bool kUnlessZgc = true;

constexpr HotSpotGroup kGroups[] = {
    // Changes nothing under ZGC either, or asks for what minivm does anyway.
    {Treatment::accepted, kUnderAnyCollector, "",
     "AlwaysActAsServerClassMachine=false ClassUnloadingWithConcurrentMark=true DebugNonSafepoints=false "
     "ExplicitGCInvokesConcurrent=true ParallelGCThreads=0 ParallelRefProcBalancingEnabled=true "
     "ParallelRefProcEnabled=false PreserveFramePointer=false ReferencesPerThread=1000 "
     "UnlockDiagnosticVMOptions=false UnlockExperimentalVMOptions=false UseCondCardMark=false "
     "UseCountedLoopSafepoints=true UseGCOverheadLimit=false ZGenerational=true ZStatisticsInterval=10"},
    // Matters only to tools that attach, to other systems, or beside a flag that is refused.
    {Treatment::accepted, kUnderAnyCollector, "",
     "AllowRedefinitionToAddDeleteMethods=false AsyncLogBufferSize=2097152 "
     "DoJVMTIVirtualThreadTransitions=true DumpReplayDataOnError=true EagerXrunInit=false "
     "EnableDynamicAgentLoading=false ErrorFileToStderr=true ErrorLogPrintCodeLimit=3 "
     "ErrorLogSecondaryErrorDetails=false ErrorLogTimeout=120 ExecutingUnitTests=false ExtensiveErrorReports=false "
     "ForceTimeHighResolution=false FullGCHeapDumpLimit=0 InlineDataFile= "
     "LargePageHeapSizeThreshold=134217728 LargePageSizeInBytes=0 LogFile= MaxJNILocalCapacity=65536 "
     "PerfAllowAtExitRegistration=false PerfBypassFileSystemCheck=false PerfDataMemorySize=32768 PerfDataSaveFile= "
     "PerfDisableSharedMem=false PerfMaxStringConstLength=1024 PreTouchParallelChunkSize=4194304 "
     "PrintExtendedThreadInfo=false PrintHeapAtSIGBREAK=true PrintWarnings=true ReplayDataFile= "
     "SafepointTimeoutDelay=10000.0 StringDeduplicationAgeThreshold=3 StringDeduplicationCleanupDeadMinimum=100 "
     "StringDeduplicationCleanupDeadPercent=5 StringDeduplicationGrowTableLoad=14.0 StringDeduplicationHashSeed=0 "
     "StringDeduplicationInitialTableSize=500 StringDeduplicationResizeALot=false "
     "StringDeduplicationShrinkTableLoad=1.0 StringDeduplicationTargetTableLoad=7.0 ThreadPriorityVerbose=false "
     "TrapBasedNullChecks=false TrapBasedRangeChecks=false UnguardOnExecutionViolation=0 "
     "UseLargePagesIndividualAllocation=false UseOprofile=false UsePerfData=false"},
    {Treatment::refused, kUnderAnyCollector,
     "G1 is not modelled, only its heuristics. The closest is -XX:HeapSizing=g1 -XX:OldTrigger=ihop", "UseG1GC=false"},
    {Treatment::refused, kUnlessZgc,
     "G1 is not modelled, only its heuristics. The closest is -XX:HeapSizing=g1 -XX:OldTrigger=ihop",
     "G1AdaptiveIHOPNumInitialSamples=3 G1ConcMarkStepDurationMillis=10.0 G1ConcRefinementThreads=0 "
     "G1EagerReclaimRemSetThreshold=0 G1HeapRegionSize=0 G1LastPLABAverageOccupancy=50.0 G1MaxNewSizePercent=60 "
     "G1MixedGCCountTarget=8 G1MixedGCLiveThresholdPercent=85 G1NewSizePercent=5 G1NumCardsCostSampleThreshold=1000 "
     "G1NumCodeRootsCostSampleThreshold=100 G1NumCollectionsKeepPinned=8 G1OldCSetGroupSize=5 "
     "G1OldCSetRegionThresholdPercent=10 G1RSetUpdatingPauseTimePercent=10 G1RebuildRemSetChunkSize=262144 "
     "G1RefProcDrainInterval=1000 G1RemSetArrayOfCardsEntries=0 G1RemSetCoarsenHowlBitmapToHowlFullPercent=90 "
     "G1RemSetCoarsenHowlToFullPercent=90 G1RemSetFreeMemoryKeepExcessRatio=0.1 "
     "G1RemSetFreeMemoryRescheduleDelayMillis=10 G1RemSetFreeMemoryStepDurationMillis=1.0 "
     "G1RemSetHowlMaxNumBuckets=8 G1RemSetHowlNumBuckets=0 G1RestoreRetainedRegionChunksPerWorker=16 "
     "G1RetainRegionLiveThresholdPercent=85 G1SATBBufferEnqueueingThresholdPercent=60 G1SATBBufferSize=1024 "
     "G1SummarizeRSetStatsPeriod=0 G1UpdateBufferSize=256 G1UseConcRefinement=true G1UseReferencePrecleaning=true "
     "G1VerifyHeapRegionCodeRoots=false GCPauseIntervalMillis=0 MarkStackSize=4194304 MarkStackSizeMax=536870912 "
     "MaxGCPauseMillis=18446744073709551614"},
    {Treatment::refused, kUnderAnyCollector,
     "Shenandoah is not modelled. The closest is -XX:+UseZGC with -XX:OldTrigger=genshen", "UseShenandoahGC=false"},
    {Treatment::refused, kUnlessZgc,
     "Shenandoah is not modelled. The closest is -XX:+UseZGC with -XX:OldTrigger=genshen",
     "ShenandoahAdaptiveDecayFactor=0.5 ShenandoahAdaptiveInitialConfidence=1.8 "
     "ShenandoahAdaptiveInitialSpikeThreshold=1.8 ShenandoahAdaptiveSampleFrequencyHz=10 "
     "ShenandoahAdaptiveSampleSizeSeconds=10 ShenandoahAgingCyclePeriod=1 ShenandoahAllocFailureALot=false "
     "ShenandoahAllocSpikeFactor=5 ShenandoahAllocationThreshold=0 ShenandoahAllowOldMarkingPreemption=true "
     "ShenandoahAlwaysClearSoftRefs=false ShenandoahCASBarrier=true ShenandoahCardBarrier=false "
     "ShenandoahCloneBarrier=true ShenandoahCoalesceChance=0 ShenandoahControlIntervalAdjustPeriod=1000 "
     "ShenandoahControlIntervalMax=10 ShenandoahControlIntervalMin=1 ShenandoahCriticalFreeThreshold=1 "
     "ShenandoahDegeneratedGC=true ShenandoahEvacReserve=5 ShenandoahEvacReserveOverflow=true "
     "ShenandoahEvacWaste=1.2 ShenandoahExpediteMixedThreshold=10 ShenandoahExpeditePromotionsThreshold=5 "
     "ShenandoahFullGCThreshold=3 ShenandoahGCHeuristics=adaptive ShenandoahGCMode=satb "
     "ShenandoahGarbageThreshold=25 ShenandoahGenerationalAdaptiveTenuring=true "
     "ShenandoahGenerationalCensusAtEvac=false ShenandoahGenerationalCensusIgnoreOlderCohorts=true "
     "ShenandoahGenerationalHumongousReserve=0 ShenandoahGenerationalMaxTenuringAge=15 "
     "ShenandoahGenerationalMinTenuringAge=1 ShenandoahGenerationalTenuringCohortPopulationThreshold=4096 "
     "ShenandoahGenerationalTenuringMortalityRateThreshold=0.1 ShenandoahGuaranteedGCInterval=300000 "
     "ShenandoahGuaranteedYoungGCInterval=300000 ShenandoahHumongousMoves=true ShenandoahIgnoreGarbageThreshold=5 "
     "ShenandoahImmediateThreshold=70 ShenandoahImplicitGCInvokesConcurrent=false ShenandoahInitFreeThreshold=70 "
     "ShenandoahLearningSteps=5 ShenandoahLoadRefBarrier=true ShenandoahMarkLoopStride=1000 "
     "ShenandoahMarkScanPrefetch=32 ShenandoahMaxRegionSize=33554432 ShenandoahMaxSATBBufferFlushes=5 "
     "ShenandoahMaxYoungPercentage=100 ShenandoahMinFreeThreshold=10 ShenandoahMinRegionSize=262144 "
     "ShenandoahMinYoungPercentage=20 ShenandoahMinimumOldTimeMs=100 ShenandoahNoProgressThreshold=5 "
     "ShenandoahOOMDuringEvacALot=false ShenandoahOldCompactionReserve=8 ShenandoahOldEvacRatioPercent=75 "
     "ShenandoahOldEvacWaste=1.4 ShenandoahOldGarbageThreshold=15 ShenandoahPacing=true "
     "ShenandoahPacingCycleSlack=10 ShenandoahPacingIdleSlack=2 ShenandoahPacingMaxDelay=10 "
     "ShenandoahPacingSurcharge=1.1 ShenandoahParallelRegionStride=0 ShenandoahPromoEvacWaste=1.2 "
     "ShenandoahRegionSampling=false ShenandoahRegionSamplingRate=40 ShenandoahRegionSize=0 "
     "ShenandoahSATBBarrier=true ShenandoahSATBBufferSize=1024 ShenandoahStackWatermarkBarrier=true "
     "ShenandoahTargetNumRegions=2048 ShenandoahUncommit=true ShenandoahUncommitDelay=300000 ShenandoahVerify=false "
     "ShenandoahVerifyLevel=4"},
    {Treatment::refused, kUnderAnyCollector, "that collector is not modelled. The closest is -XX:+UseSerialGC",
     "AggressiveHeap=false UseParallelGC=false"},
    {Treatment::refused, kUnlessZgc, "generations of fixed size are not modelled. The closest is -XX:SoftMaxHeapSize",
     "InitialSurvivorRatio=8 MaxNewSize=18446744073709551615 MinSurvivorRatio=3 NewRatio=2 NewSize=1363144 "
     "NewSizeThreadIncrease=5320 SurvivorRatio=8 TargetSurvivorRatio=50"},
    {Treatment::refused, kUnlessZgc,
     "it tunes a collector of HotSpot's that is not modelled. Leave it out, or choose -XX:+UseZGC, which ignores it",
     "AdaptiveSizeDecrementScaleFactor=4 AdaptiveSizeMajorGCDecayTimeScale=10 AdaptiveSizePolicyInitializingSteps=20 "
     "AdaptiveSizePolicyOutputInterval=0 AdaptiveSizePolicyWeight=10 AdaptiveSizeThroughPutPolicy=0 "
     "AdaptiveTimeWeight=25 DeferInitialCardMark=false EpsilonElasticTLAB=true EpsilonElasticTLABDecay=true "
     "EpsilonMaxTLABSize=4194304 EpsilonMinHeapExpand=134217728 EpsilonPrintHeapSteps=20 EpsilonTLABDecayTime=1000 "
     "EpsilonTLABElasticity=1.1 EpsilonUpdateCountersStep=1048576 GCCardSizeInBytes=512 GCDrainStackTargetSize=64 "
     "GCHeapFreeLimit=2 GCTimeLimit=98 HeapBaseMinAddress=2147483648 HeapMaximumCompactionInterval=20 "
     "HeapSearchSteps=3 HeapSizePerGCThread=43620760 MarkSweepAlwaysCompactCount=4 MarkSweepDeadRatio=5 "
     "MinHeapDeltaBytes=2097152 NUMAChunkResizeWeight=20 NUMASpaceResizeRate=1073741824 NUMAStats=false "
     "NeverActAsServerClassMachine=false OldPLABSize=1024 PLABWeight=75 PSChunkLargeArrays=true "
     "ParGCArrayScanChunk=50 ParallelGCBufferWastePct=10 PausePadding=1 PrefetchCopyIntervalInBytes=576 "
     "PrefetchScanIntervalInBytes=576 PretenureSizeThreshold=0 PromotedPadding=3 QueuedAllocationWarningCount=0 "
     "ReduceInitialCardMarks=true ResizePLAB=true ShrinkHeapInSteps=true SurvivorPadding=3 TargetPLABWastePct=10 "
     "TenuredGenerationSizeIncrement=20 TenuredGenerationSizeSupplement=80 TenuredGenerationSizeSupplementDecay=2 "
     "ThresholdTolerance=10 UseAdaptiveGenerationSizePolicyAtMajorCollection=true "
     "UseAdaptiveGenerationSizePolicyAtMinorCollection=true UseAdaptiveNUMAChunkSizing=true "
     "UseAdaptiveSizeDecayMajorGCCost=true UseAdaptiveSizePolicy=true UseAdaptiveSizePolicyFootprintGoal=true "
     "UseAdaptiveSizePolicyWithSystemGC=false UseMaximumCompactionOnSystemGC=true "
     "UsePSAdaptiveSurvivorSizePolicy=true WorkStealingHardSpins=4096 WorkStealingSleepMillis=1 "
     "WorkStealingSpinToYieldRatio=10 WorkStealingYieldsBeforeSleep=5000 YoungGenerationSizeIncrement=20 "
     "YoungGenerationSizeSupplement=80 YoungGenerationSizeSupplementDecay=8 YoungPLABSize=4096"},
    {Treatment::warned, kUnlessZgc, "references always take 8 bytes, as under ZGC", "UseCompressedOops=false"},
    {Treatment::warned, kUnderAnyCollector, "an object's header always takes 8 bytes",
     "UseCompactObjectHeaders=true UseCompressedClassPointers=true"},
    {Treatment::warned, kUnderAnyCollector, "exceptions always have their stack traces",
     "OmitStackTraceInFastThrow=false"},
    {Treatment::warned, kUnderAnyCollector, "minivm sizes and places its own code, tables and helper threads",
     "CICompilerCount=2 CICompilerCountPerCPU=true CodeCacheExpansionSize=65536 CompilerThreadStackSize=1024 "
     "CompressedClassSpaceSize=1073741824 GuaranteedSafepointInterval=0 InitialCodeCacheSize=2555904 "
     "NUMAInterleaveGranularity=2097152 NonNMethodCodeHeapSize=5828608 NonProfiledCodeHeapSize=122916864 "
     "PerBytecodeRecompilationCutoff=200 PerMethodRecompilationCutoff=400 ProfiledCodeHeapSize=122916864 "
     "SegmentedCodeCache=true StringTableSize=65536 SymbolTableSize=32768 "
     "TrimNativeHeapInterval=0 UseCodeCacheFlushing=true UseDynamicNumberOfCompilerThreads=true UseNUMA=false "
     "UseNUMAInterleaving=false VMThreadStackSize=1024"},
    {Treatment::warned, kUnderAnyCollector, "minivm loads classes from no archive",
     "AOTCache= AutoCreateSharedArchive=false SharedArchiveFile= SharedBaseAddress=0 VerifySharedSpaces=false"},
    {Treatment::warned, kUnderAnyCollector, "a crash prints its report to standard error, and aborts",
     "CreateCoredumpOnCrash=true ErrorFile= ErrorFileToStdout=false OnError= ShowMessageBoxOnError=false "
     "SuppressFatalErrorMessage=false"},
    {Treatment::warned, kUnderAnyCollector, "minivm does not compress heap dumps", "HeapDumpGzipLevel=0"},
    {Treatment::warned, kUnderAnyCollector, "minivm does not track native memory",
     "NativeMemoryTracking=off PrintNMTStatistics=false"},
    {Treatment::refused, kUnderAnyCollector, "class-data archives are not supported",
     "AOTAdapterCaching=false AOTCacheOutput= AOTCacheParallelRelocation=true AOTClassLinking=false "
     "AOTCodeMaxSize=10485760 AOTCompileEagerly=false AOTConfiguration= AOTInvokeDynamicLinking=false AOTMode= "
     "AOTPrintTrainingInfo=false AOTRecordTraining=false AOTReplayTraining=false AOTStubCaching=false "
     "AOTVerifyTrainingData=false AllowArchivingWithJavaAgent=false ArchiveClassesAtExit= ArchiveRelocationMode=1 "
     "DumpLoadedClassList= ExtraSharedClassListFile= PrintSharedArchiveAndExit=false RecordDynamicDumpInfo=false "
     "SharedArchiveConfigFile= SharedClassListFile= SharedSymbolTableBucketSize=4"},
    {Treatment::refused, kUnderAnyCollector, "minivm dumps the heap when memory runs out, or when jcmd or a bean asks",
     "HeapDumpAfterFullGC=false HeapDumpBeforeFullGC=false"},
    {Treatment::refused, kUnderAnyCollector, "Flight Recorder is not supported. Use -Xlog",
     "FlightRecorder=false FlightRecorderOptions= StartFlightRecording="},
    {Treatment::refused, kUnderAnyCollector, "JVMCI and Graal are not supported",
     "BootstrapJVMCI=false EagerJVMCI=false EnableJVMCI=false EnableJVMCIProduct=false UseGraalJIT=false "
     "UseJVMCICompiler=false UseJVMCINativeLibrary=false"},
    {Treatment::refused, kUnderAnyCollector, "reserved huge pages are not supported. minivm asks for transparent ones",
     "UseLargePages=false"},
    {Treatment::refused, kUnderAnyCollector, "strings are never deduplicated", "UseStringDeduplication=false"},
    {Treatment::refused, kUnderAnyCollector, "the closest is -XX:ZTenuringThreshold, under the concurrent collector",
     "AlwaysTenure=false NeverTenure=false"},
    {Treatment::refused, kUnderAnyCollector, "HotSpot's verifiers are not in minivm. The closest is -XX:+VerifyHeap",
     "VerifyAfterGC=false VerifyBeforeExit=false VerifyBeforeGC=false VerifyDuringGC=false ZVerifyForwarding=false "
     "ZVerifyMarking=false ZVerifyObjects=false ZVerifyRemembered=false ZVerifyRoots=false"},
    {Treatment::refused, kUnderAnyCollector, "minivm's heap has no such setting",
     "AllocateHeapAt= AlwaysPreTouchStacks=false ClassUnloading=true CompactStrings=true "
     "ErgoHeapSizeLimit=0 MaxMetaspaceExpansion=5439488 MaxMetaspaceFreeRatio=70 "
     "MinMetaspaceExpansion=327680 MinMetaspaceFreeRatio=40 MinTLABSize=2048 "
     "ObjectAlignmentInBytes=8 ResizeTLAB=true TLABAllocationWeight=35 "
     "TLABRefillWasteFraction=64 TLABSize=262144 TLABWasteIncrement=4 TLABWasteTargetPercent=1 UseTLAB=true "
     "ZBufferStoreBarriers=true ZIndexDistributorStrategy=0 ZStressFastMediumPageAllocation=false "
     "ZStressRelocateInPlace=false ZUseMediumPageSizeRange=true ZeroTLAB=false hashCode=5"},
    {Treatment::refused, kUnderAnyCollector, "minivm has no such report. See -Xlog:help",
     "BCEATraceLevel=0 CITime=false DTraceAllocProbes=false DTraceMethodProbes=false DTraceMonitorProbes=false "
     "DisplayVMOutputToStderr=false DisplayVMOutputToStdout=false LogClassLoadingCauseFor= LogCompilation=false "
     "LogVMOutput=false PerfDataSaveToFile=false PrintAssembly=false PrintClassHistogram=false PrintCodeCache=false "
     "PrintCodeCacheOnCompilation=false PrintConcurrentLocks=false PrintFlagsInitial=false PrintFlagsRanges=false "
     "PrintInlining=false PrintIntrinsics=false PrintMemoryMapAtExit=false PrintMetaspaceStatisticsAtExit=false "
     "PrintNMethods=false PrintStringTableStatistics=false PrintTieredEvents=false PrintVMInfoAtExit=false "
     "PrintVMOptions=false SafepointTimeout=false ShowCarrierFrames=false ShowHiddenFrames=false TraceJVMTI="},
    {Treatment::refused, kUnderAnyCollector, "write the flags in an @file, or use -XX:VMOptionsFile", "Flags="},
    {Treatment::refused, kUnderAnyCollector, "minivm's threads, signals and classes have no such setting",
     "AdjustStackSizeForTLS=false AllowParallelDefineClass=false AllowUserSignalHandlers=false "
     "AlwaysRestoreFPU=false CheckJNICalls=false CompilerThreadPriority=-1 DiagnoseSyncOnValueBasedClasses=0 "
     "IgnoreEmptyClassPaths=false JavaMonitorsInStackTrace=true JavaPriority10_To_OSPriority=-1 "
     "JavaPriority1_To_OSPriority=-1 JavaPriority2_To_OSPriority=-1 JavaPriority3_To_OSPriority=-1 "
     "JavaPriority4_To_OSPriority=-1 JavaPriority5_To_OSPriority=-1 JavaPriority6_To_OSPriority=-1 "
     "JavaPriority7_To_OSPriority=-1 JavaPriority8_To_OSPriority=-1 JavaPriority9_To_OSPriority=-1 "
     "LoadExecStackDllInVMThread=true LockingMode=2 RelaxAccessControlCheck=false RestoreMXCSROnJNICalls=false "
     "RestrictReservedStack=true SelfDestructTimer=0.0 ShowCodeDetailsInExceptionMessages=true StackRedPages=1 "
     "StackReservedPages=1 StackShadowPages=20 StackTraceInThrowable=true StackYellowPages=2 "
     "UseFastJNIAccessors=true UseSignalChaining=true UseSystemMemoryBarrier=false "
     "UserThreadWaitAttemptsAtExit=30 VMContinuations=true VMThreadPriority=-1 WhiteBoxAPI=false"},
    {Treatment::refused, kUnderAnyCollector,
     "it tunes HotSpot's compilers. minivm's take -Xint, -Xcomp, -XX:TieredStopAtLevel, -XX:CompileThreshold and "
     "-XX:-DoEscapeAnalysis",
     "AlignVector=false AllocateInstancePrefetchLines=1 AllocatePrefetchDistance=256 AllocatePrefetchInstr=0 "
     "AllocatePrefetchLines=3 AllocatePrefetchStepSize=64 AllocatePrefetchStyle=1 AllowVectorizeOnDemand=true "
     "AlwaysCompileLoopMethods=false ArrayCopyLoadStoreMaxElem=8 BackgroundCompilation=true "
     "BlockLayoutByFrequency=true BlockLayoutMinDiamondPercentage=20 BlockLayoutRotateLoops=true "
     "C1InlineStackLimit=5 C1MaxInlineLevel=9 C1MaxInlineSize=35 C1MaxRecursiveInlineLevel=1 C1MaxTrivialSize=6 "
     "C1OptimizeVirtualCallProfiling=true C1ProfileBranches=true C1ProfileCalls=true C1ProfileCheckcasts=true "
     "C1ProfileInlinedCalls=true C1ProfileVirtualCalls=true C1UpdateMethodData=true ClipInlining=true "
     "CompilationMode=default CompileCommand= CompileCommandFile= CompileOnly= CompileThresholdScaling=1.0 "
     "CompilerDirectivesFile= ConditionalMoveLimit=3 ControlIntrinsic= DisableIntrinsic= DontCompileHugeMethods=true "
     "EliminateAllocationArraySizeLimit=64 EliminateAllocations=true EliminateAutoBox=true EliminateLocks=true "
     "EliminateNestedLocks=true EscapeAnalysisTimeout=20.0 EstimateArgEscape=true FreqInlineSize=325 "
     "IncreaseFirstTierCompileThresholdAt=50 IncrementalInline=true Inline=true InlineSmallCode=2500 "
     "InlineSynchronizedMethods=true InteriorEntryAlignment=16 InterpreterProfilePercentage=33 "
     "LiveNodeCountInliningCutoff=40000 LoopMaxUnroll=16 LoopOptsCount=43 LoopPercentProfileLimit=10 "
     "LoopStripMiningIter=1000 LoopStripMiningIterShortLoop=100 LoopUnrollLimit=60 LoopUnrollMin=4 "
     "LoopUnswitching=true MaxBCEAEstimateLevel=5 MaxBCEAEstimateSize=150 MaxInlineLevel=15 MaxInlineSize=35 "
     "MaxJumpTableSize=65000 MaxJumpTableSparseness=5 MaxLabelRootDepth=1100 MaxLoopPad=15 MaxNodeLimit=80000 "
     "MaxRecursiveInlineLevel=1 MaxTrivialSize=6 MaxVectorSize=64 MethodFlushing=true MinJumpTableSize=10 "
     "MultiArrayExpandLimit=6 NmethodSweepActivity=4 NodeLimitFudgeFactor=2000 NumberOfLoopInstrToAlign=4 "
     "OnStackReplacePercentage=140 OptimizeFill=true OptimizePtrCompare=true OptimizeStringConcat=true "
     "OptoBundling=false OptoLoopAlignment=16 OptoRegScheduling=true OptoScheduling=false "
     "PartialPeelAtUnsignedTests=true PartialPeelLoop=true PartialPeelNewPhiDelta=0 PerBytecodeTrapLimit=4 "
     "PerMethodTrapLimit=100 PreferInterpreterNativeStubs=false ProfileExceptionHandlers=true "
     "ProfileInterpreter=true ProfileMaturityPercentage=20 RangeCheckElimination=true ReassociateInvariants=true "
     "ReduceBulkZeroing=true ReduceFieldZeroing=true RewriteBytecodes=true RewriteFrequentPairs=true "
     "SplitIfBlocks=true StartAggressiveSweepingAt=10 SuperWordLoopUnrollAnalysis=true SuperWordReductions=true "
     "SweeperThreshold=15.0 Tier0BackedgeNotifyFreqLog=10 Tier0InvokeNotifyFreqLog=7 "
     "Tier0ProfilingStartPercentage=200 Tier23InlineeNotifyFreqLog=20 Tier2BackEdgeThreshold=0 "
     "Tier2BackedgeNotifyFreqLog=14 Tier2CompileThreshold=0 Tier2InvokeNotifyFreqLog=11 Tier3BackEdgeThreshold=60000 "
     "Tier3BackedgeNotifyFreqLog=13 Tier3CompileThreshold=2000 Tier3DelayOff=2 Tier3DelayOn=5 "
     "Tier3InvocationThreshold=200 Tier3InvokeNotifyFreqLog=10 Tier3LoadFeedback=5 Tier3MinInvocationThreshold=100 "
     "Tier4BackEdgeThreshold=40000 Tier4CompileThreshold=15000 Tier4InvocationThreshold=5000 Tier4LoadFeedback=3 "
     "Tier4MinInvocationThreshold=600 TieredCompileTaskTimeout=50 TieredRateUpdateMaxTime=25 "
     "TieredRateUpdateMinTime=1 TrackedInitializationLimit=50 TrustFinalNonStaticFields=false TypeProfileArgsLimit=2 "
     "TypeProfileLevel=111 TypeProfileMajorReceiverPercent=90 TypeProfileParmsLimit=2 "
     "TypeProfileSubTypeCheckCommonThreshold=50 TypeProfileWidth=2 UseAES=true UseAVX=3 UseAddressNop=true "
     "UseBASE64Intrinsics=true UseBMI1Instructions=true UseBMI2Instructions=true UseBimorphicInlining=true "
     "UseCLMUL=true UseCMoveUnconditionally=false UseCountLeadingZerosInstruction=true "
     "UseCountTrailingZerosInstruction=true UseDivMod=true UseFMA=true UseFPUForSpilling=true UseFastStosb=false "
     "UseInlineCaches=true UseInterpreter=true UseJumpTables=true UseLoopCounter=true "
     "UseLoopInvariantCodeMotion=true UseLoopPredicate=true UseNewLongLShift=true UseOnStackReplacement=true "
     "UseOnlyInlinedBimorphic=true UsePopCountInstruction=true UseProfiledLoopPredicate=true UseSHA=true UseSSE=4 "
     "UseSSE42Intrinsics=true UseStoreImmI16=true UseSubwordForMaxVector=true UseSuperWord=true UseTypeProfile=true "
     "UseTypeSpeculation=true UseUnalignedLoadStores=true UseVectorCmov=false UseXMMForArrayCopy=true "
     "UseXMMForObjInit=true UseXmmI2D=true UseXmmI2F=true UseXmmLoadAndClearUpper=true UseXmmRegToRegMoveAll=true "
     "ValueMapInitialSize=11 ValueMapMaxLoopSize=8 ValueSearchLimit=1000"},
};

}  // namespace

std::span<const HotSpotGroup> hotspot_groups() { return kGroups; }

}  // namespace support
